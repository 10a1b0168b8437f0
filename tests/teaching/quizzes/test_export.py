"""Quiz markup, and the Canvas and Moodle files as their importers read them.

A question's `numbers` is its parameter space, and a variant is the question for one sample.
`key` is the correct answer, and `mistakes` maps hints to wrong ones.
"""

import io
import re
import zipfile
from dataclasses import replace
from functools import cache
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup

from teaching import bank
from teaching.quizzes.__main__ import build_quiz_files
from teaching.quizzes.export import export_moodle_xml, export_qti
from teaching.quizzes.markup import build_renderer
from teaching.quizzes.question import Question, Quiz, evaluate_formula
from tests.teaching.helpers import (
    NON_DEFAULT_SEED_WORD,
    QUIZZES,
    read_documented_example,
    write_quiz_files,
)

MISTAKES = {"A.": "a", "B.": "b"}
PLAIN_TEXTS = [
    "You win $5 or lose $10, so $5-$10 is at stake.",
    "Is 2*3*4, n*p*(1 - p), (a)*(b)*(c), p**2*q**2 or 2 * 3 * 4 larger than p*?",
    "Is p < 0.5 & <b>q</b> > 0.5? ]]> <!-- x -->",
    r"n_heads_total, E[X](1 - p), \num{5} and {{ 5% }} for Zoë",
    "> 0.5",
    "- 3",
    "1. or 2.",
    "# heads",
]


@cache
def extract_text(html):
    """Return the text of `html`, with Canvas and Moodle formulas between dollar signs."""
    fragment = BeautifulSoup(f"<div>{html}</div>", "html.parser")
    for image in fragment.select("img.equation_image"):
        image.replace_with(f"${image['data-equation-content']}$")
    return re.sub(r"\\[()\[\]]", "$", fragment.text).strip()


def parse_zip_member(content, name_pattern):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        (name,) = [name for name in archive.namelist() if re.search(name_pattern, name)]
        return ElementTree.fromstring(archive.read(name))


def parse_qti(content):
    """Return groups of variants. A variant is (text, correct option, feedback by option)."""
    root = parse_zip_member(content, r"/text2qti_assessment_\w+\.xml")
    groups = []
    for section in root.findall(".//{*}section/{*}section"):
        assert section.findtext(".//{*}selection_number") == "1"
        groups.append([parse_qti_item(item) for item in section.findall("{*}item")])
    identifiers = [item.get("ident") for item in root.findall(".//{*}item")]
    assert len(set(identifiers)) == len(identifiers)
    return groups


def parse_qti_item(item):
    texts = {
        element.get("ident"): extract_text(element.findtext(".//{*}mattext"))
        for element in item.findall(".//*[@ident]")
    }
    correct_options, feedback = [], {}
    for condition in item.findall(".//{*}respcondition"):
        option = texts[condition.findtext(".//{*}varequal")]
        if condition.findtext("{*}setvar") == "100":
            correct_options.append(option)
        for link in condition.findall("{*}displayfeedback"):
            feedback[option] = texts[link.get("linkrefid")]
    (correct_option,) = correct_options
    return extract_text(item.findtext(".//{*}mattext")), correct_option, feedback


def parse_moodle_xml(content):
    """Return the same structure as parse_qti."""
    groups = {}
    for question in ElementTree.fromstring(content):
        if question.get("type") == "category":
            variants = groups.setdefault(question.findtext("category/text"), [])
            continue
        (correct_option,) = question.findall("answer[@fraction='100']/text")
        feedback = {
            extract_text(answer.findtext("text")): extract_text(answer.findtext("feedback/text"))
            for answer in question.findall("answer")
        }
        text = extract_text(question.findtext("questiontext/text"))
        variants.append((text, extract_text(correct_option.text), feedback))
    return list(groups.values())


PARSERS = {"canvas.zip": parse_qti, "moodle.xml": parse_moodle_xml}
EXPORTERS = {"canvas.zip": export_qti, "moodle.xml": export_moodle_xml}


def export_and_parse(suffix, questions):
    variant_groups = [question.render_variants(NON_DEFAULT_SEED_WORD) for question in questions]
    return PARSERS[suffix](EXPORTERS[suffix](title="A & B", variant_groups=variant_groups))


@pytest.mark.parametrize("quiz_number", QUIZZES)
@pytest.mark.parametrize("suffix", PARSERS)
def test_export_preserves_correct_options_and_feedback(quiz_directory, quiz_number, suffix):
    variant_groups = PARSERS[suffix]((quiz_directory / f"quiz-{quiz_number}-{suffix}").read_bytes())
    for question, variants in zip(QUIZZES[quiz_number].questions, variant_groups, strict=True):
        param_sets = bank.list_param_sets(question.numbers)
        params_by_text = {evaluate_formula(question.text, params): params for params in param_sets}
        assert len({text for text, _, _ in variants}) == len(variants) >= min(4, len(param_sets))
        for text, correct_option, feedback in variants:
            answer_spec = question.build_answer_spec(params_by_text[text])
            assert correct_option == question.format_value(answer_spec.expected)
            assert feedback.pop(correct_option) == "Correct."
            for hint, value in answer_spec.mistakes.items():
                assert feedback.pop(question.format_value(value)).endswith(hint)
            assert feedback == {}


@pytest.mark.parametrize("text", [*PLAIN_TEXTS, r"$\frac{a*b*c}{n_1} < x_2$"])
@pytest.mark.parametrize("suffix", PARSERS)
def test_export_preserves_special_characters(text, suffix):
    question = Question(name=text, text=text, key=text, mistakes={text: "x", "Other.": "y"})
    [[(exported_text, correct_option, feedback)]] = export_and_parse(suffix, [question])
    assert exported_text == correct_option == text
    assert feedback["x"].endswith(text)


@pytest.mark.parametrize("suffix", PARSERS)
def test_export_keeps_questions_with_equal_text(suffix):
    question = Question(
        "name", "Which?", lambda params: params.x, MISTAKES, numbers={"x": range(2)}
    )
    variant_groups = export_and_parse(suffix, [question, question])
    correct_options = [sorted(option for _, option, _ in variants) for variants in variant_groups]
    assert correct_options == [["0.00", "1.00"]] * 2


@pytest.mark.parametrize("suffix", PARSERS)
def test_export_preserves_blocks(suffix):
    text = "Run this.\n\n```python\nif a:\n    b\n```\n\n$$x^2$$\n\nOr\n$$y$$"
    [[(exported_text, _, _)]] = export_and_parse(suffix, [Question("name", text, "key", MISTAKES)])
    assert re.fullmatch(r"Run this\.\s+if a:\n    b\s+\$x\^2\$\s+Or\s+\$y\$", exported_text)


@pytest.mark.parametrize("text", PLAIN_TEXTS)
def test_renderer_preserves_plain_text(text):
    assert extract_text(build_renderer()(text)) == text


def test_renderer_formats_markdown():
    html = build_renderer()(r"*a*, (**b**) and `c` cost \$d\$")
    assert html == "<em>a</em>, (<strong>b</strong>) and <code>c</code> cost $d$"


def test_documented_example_builds():
    namespace = {}
    exec(read_documented_example("quizzes.md"), namespace)
    assert list(namespace["ALL_HEADS"].find_errors()) == []
    question = replace(
        namespace["ALL_HEADS"], text=lambda params: f"$p = {params.p}$, **{params.flips} heads**"
    )
    quiz = replace(namespace["QUIZ"], questions=[question])
    files = build_quiz_files(quiz, quiz_number=7, seed_word=NON_DEFAULT_SEED_WORD, version_count=1)
    printable_quiz = BeautifulSoup(files["quiz-7.html"], "html.parser")
    assert re.fullmatch(r"\d heads", printable_quiz.strong.text)
    assert printable_quiz.select_one(".katex annotation").text.startswith("p = 0.")
    (variants,) = parse_qti(files["quiz-7-canvas.zip"])
    correct_options = {text: option for text, option, _ in variants}
    assert correct_options["$p = 0.7$, 3 heads"] == "0.343"
    settings = parse_zip_member(files["quiz-7-canvas.zip"], "assessment_meta")
    assert float(settings.findtext("{*}points_possible")) == 1
    assert settings.findtext("{*}hide_results") == "always"


def test_write_quizzes_rejects_invalid_tex(tmp_path, monkeypatch):
    quiz = Quiz("title", [Question("name", r"$\undefined$", "key", MISTAKES)])
    monkeypatch.setattr(bank, "load_content", lambda *_: quiz)
    with pytest.raises(SystemExit, match=r"Quiz 1: .*\\undefined"):
        write_quiz_files(tmp_path)
    assert list(tmp_path.iterdir()) == []
