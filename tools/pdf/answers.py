"""Move a chapter's exercise solutions and multiple-choice feedback to the PDF's appendix."""

from bs4 import BeautifulSoup, Tag
from markupsafe import Markup

from tools.concept_questions import ConceptQuestion
from tools.templating import load_macros

JINJA_MACROS = load_macros("tools/pdf/macros.html")


def parse_html(html: str) -> BeautifulSoup:
    return BeautifulSoup(html, "html.parser")


def extract_answers(article: Tag, questions: list[ConceptQuestion]) -> list[tuple[str, str, str]]:
    """Remove the answers from a built page. Return each as (anchor, heading, body HTML)."""
    options = ((question, option) for question in questions for option in question.options)
    answers: list[tuple[str, str, str]] = []
    for index, details in enumerate(article.select("details.option, details.solution")):
        summary = details.select("summary")[0].extract()
        anchor = f"{article['id']}--answer-{index}"
        if "solution" in details["class"]:
            (exercise_heading,) = details.find_all_previous("h3", limit=1)
            heading: str = Markup(exercise_heading.decode_contents())
            details.replace_with(
                parse_html(JINJA_MACROS.cross_reference("The solution is", anchor))
            )
        else:
            question, option = next(options)
            heading = f"Question {question.number}" if option is question.options[0] else ""
            details.select("p")[0].insert(0, f"{option.letter}. ")
            summary.name, summary["class"] = "p", "choice"
            details.replace_with(summary)
        answers.append((anchor, heading, details.decode_contents()))
    if questions:
        reference = JINJA_MACROS.cross_reference("The answers start", anchor=answers[0][0])
        article.select("p.choice")[-1].insert_after(parse_html(reference))
    return answers
