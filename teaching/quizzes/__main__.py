"""Write each quiz's printed versions, answer keys and Canvas and Moodle files, and the rubric."""

import re
import secrets
from argparse import ArgumentParser
from pathlib import Path

from teaching import bank
from teaching.quizzes.export import export_moodle_xml, export_qti
from teaching.quizzes.markup import build_renderer
from teaching.quizzes.question import Quiz
from teaching.templating import write_page
from tools.maths import typeset_math, write_katex_style
from tools.templating import render_template

OUTPUT_DIRECTORY = bank.ROOT / "_build" / "quiz"
QUIZ_TEMPLATE = "teaching/templates/quiz.html"
MAX_VERSIONS = 200
MARKDOWN_LINK_PATTERN = re.compile(r"\[([^\]]*)\]\([^)]*\)")


def load_seed_word(private_directory: Path) -> str:
    """Return the secret string that seeds the quizzes. Create it on first use."""
    path = private_directory / "quiz-word.txt"
    if not path.exists():
        private_directory.mkdir(exist_ok=True)
        path.write_text(secrets.token_hex(4), encoding="utf-8")
    return path.read_text(encoding="utf-8").strip()


def build_quiz_files(
    quiz: Quiz, quiz_number: int, seed_word: str, version_count: int
) -> dict[str, bytes]:
    """Map each output filename to its content. Raise ValueError for invalid TeX."""
    title = f"Quiz {quiz_number}: {quiz.title}"
    versions = quiz.render_versions(seed_word, version_count)
    context = {"title": title, "versions": versions, "render_text": build_renderer()}
    papers = typeset_math(render_template(QUIZ_TEMPLATE, is_answer_key=False, **context))
    answer_keys = typeset_math(render_template(QUIZ_TEMPLATE, is_answer_key=True, **context))
    # Canvas and Moodle get each question's distinct instances, regardless of `version_count`.
    variant_groups = [question.render_variants(seed_word) for question in quiz.questions]
    return {
        f"quiz-{quiz_number}.html": papers.encode(),
        f"quiz-{quiz_number}-keys.html": answer_keys.encode(),
        f"quiz-{quiz_number}-canvas.zip": export_qti(title, variant_groups),
        f"quiz-{quiz_number}-moodle.xml": export_moodle_xml(title, variant_groups),
    }


def write_quizzes(
    seed_word: str, version_count: int, private_directory: Path, output_directory: Path
) -> None:
    if not 1 <= version_count <= MAX_VERSIONS:
        raise SystemExit(f"VERSIONS must be between 1 and {MAX_VERSIONS}; got {version_count}.")
    paths = bank.find_content_files("quiz", private_directory)
    quizzes = {number: bank.load_content(path, "QUIZ") for number, path in paths.items()}
    errors = [
        f"Quiz {number}, question {question.name!r}: {error}."
        for number, quiz in quizzes.items()
        for question in quiz.questions
        for error in question.find_errors()
    ]
    if errors:
        raise SystemExit("\n".join([*errors, "No quiz was written."]))

    seed_word = seed_word or load_seed_word(private_directory)
    files: dict[str, bytes] = {}
    for number, quiz in quizzes.items():
        try:
            files |= build_quiz_files(quiz, number, seed_word, version_count)
        except ValueError as error:
            raise SystemExit(f"Quiz {number}: {error}\nNo quiz was written.") from error
        visibility = "private" if bank.is_private(paths[number]) else "public"
        print(f"Quiz {number}: {visibility} questions, word {seed_word!r}")
    write_katex_style(output_directory / "assets")
    for name, content in files.items():
        (output_directory / name).write_bytes(content)
    rubric = (bank.CHAPTERS_DIRECTORY / "write-up-rubric.md").read_text(encoding="utf-8")
    rubric = MARKDOWN_LINK_PATTERN.sub(r"\1", rubric)  # links resolve only inside the book
    write_page(output_directory / "rubric.html", "printable.html", title="Rubric", rubric=rubric)
    print(f"The papers, keys, rubric and Canvas and Moodle files are in {output_directory}.")


if __name__ == "__main__":
    parser = ArgumentParser(prog="python -m teaching.quizzes", description=__doc__)
    parser.add_argument("--word", default="", help="seed; default: the private quiz-word.txt")
    parser.add_argument("--versions", type=int, default=4)
    parser.add_argument("--private", default=bank.PRIVATE_DIRECTORY, help="directory of quizN.py")
    args = parser.parse_args()
    write_quizzes(args.word, args.versions, Path(args.private).expanduser(), OUTPUT_DIRECTORY)
