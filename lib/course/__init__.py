"""Code that the notebooks call to check exercises, run solutions and show interactive labs."""

from lib.course.feedback import check, check_results, solved
from lib.course.solutions import run_solution, save_chapter_names

__all__ = ["check", "check_results", "run_solution", "save_chapter_names", "solved"]
