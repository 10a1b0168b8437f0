"""Run chapters/class-flips.ipynb, which analyses students' flips, on files other than its own."""

import re
from math import comb

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.proportion import proportion_confint

from tools.notebooks import CHAPTERS_DIRECTORY, read_notebook

NOTEBOOK = read_notebook(CHAPTERS_DIRECTORY / "class-flips.ipynb")
NOTEBOOK_CODE = "\n".join(cell.source for cell in NOTEBOOK.cells if cell.cell_type == "code")
READ_SAMPLE_CODE = 'tally = lib.read_flips("simulated-class.csv")'
# The blank template in which a class records each student's heads and flips.
HEADER, *BLANK_ROWS = (
    (CHAPTERS_DIRECTORY / "class-tally.csv").read_text(encoding="utf-8").splitlines()
)


@pytest.fixture
def run_notebook(tmp_path, monkeypatch):
    """Run the notebook on another file, and return its namespace, which includes its plots.

    In the namespace, `odd` has the suspect rows, and `misses` flags intervals that exclude 0.5.
    """
    namespace = {"plots": []}

    def record_plot():
        namespace["plots"].append(plt.gca())
        plt.close()

    def run_with_file(lines, filename="ours.csv", read_code='tally = lib.read_flips("ours.csv")'):
        (tmp_path / filename).write_text("\n".join(lines), encoding="utf-8")
        assert READ_SAMPLE_CODE in NOTEBOOK_CODE
        code = NOTEBOOK_CODE.replace(READ_SAMPLE_CODE, read_code)
        exec(code.replace("lib.use_style()", ""), namespace)
        return namespace

    monkeypatch.setattr(plt, "show", record_plot)
    monkeypatch.chdir(tmp_path)
    plt.switch_backend("agg")
    return run_with_file


@pytest.mark.parametrize("student_count", [2, 120])
def test_class_notebook_analyses_completed_template(run_notebook, student_count):
    heads = np.random.default_rng(student_count).integers(17, 34, student_count)
    rows = [f"S{index},{count},50" for index, count in enumerate(heads)]
    total_row = f"Total,{heads.sum()},{50 * student_count}"
    namespace = run_notebook([HEADER, *rows, "Absent,0,0", *BLANK_ROWS, total_row])

    intervals = np.transpose(proportion_confint(heads, 50, method="beta"))
    assert np.allclose(namespace["students"][["low", "high"]], intervals)
    # Of these counts, only 17 and 33 have an interval that excludes 0.5.
    assert namespace["misses"].sum() == sum(count in (17, 33) for count in heads)
    histogram, _ = namespace["plots"]
    bar_heights = [bar.get_height() for bar in histogram.patches]
    assert bar_heights == list(np.bincount(heads, minlength=51))
    assert histogram.lines[0].get_ydata()[25] == pytest.approx(student_count * comb(50, 25) / 2**50)
    assert namespace["odd"].empty


def test_class_notebook_flags_outliers_in_form_export(run_notebook):
    text = "".join(cell.source for cell in NOTEBOOK.cells)
    (documented_code,) = re.findall(r"```python\n(.+?)```", text, re.DOTALL)
    answers = [(f"S{index}", 22 + index % 7, 50) for index in range(20)]
    answers += [("Zoë", 2, 50), ("Tails", 21, 29), ("Twice", 24, 50), ("Twice", 24, 50)]
    # 34 heads has a p-value of 0.015, which is expected by chance in a class of this size.
    answers += [("Lucky", 34, 50)]
    form = pd.DataFrame(answers, columns=["Nickname", "How many heads?", "How many flips?"])
    form.insert(0, "Timestamp", "2027/01/04 9:15:02 AM GMT")
    csv_text = form.to_csv(index=False, lineterminator="\n")
    namespace = run_notebook([csv_text], "answers.csv", documented_code)
    assert list(namespace["odd"].index) == ["Zoë", "Tails", "Twice"]


def test_mistyped_flip_count_is_flagged_and_not_plotted(run_notebook):
    namespace = run_notebook([HEADER, "Ann,24,50", "Ben,27,50", "Cat,31,500"])
    assert list(namespace["odd"].index) == ["Cat"]
    bar_heights = [bar.get_height() for bar in namespace["plots"][0].patches]
    assert bar_heights == [count in (24, 27) for count in range(51)]


def test_class_notebook_rejects_file_without_counts(run_notebook):
    with pytest.raises(ValueError, match="a row of counts for each student"):
        run_notebook(["HTTHHTHT"])
