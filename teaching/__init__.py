"""Instructor tools: slides, homework, grading, quizzes and practice problems."""
