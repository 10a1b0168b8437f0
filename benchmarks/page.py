"""Time exercise cells in the built book, in Chromium: `python -m benchmarks.page [CHAPTER ...]`.

The first exercise is run on a first visit (empty cache), on a return visit, and on a return visit
after a delay. A ratio is relative to the baseline: Pyodide alone, importing the same libraries.
"""

import argparse
import re
import statistics
import textwrap
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.markdown import print_header, print_row
from tools.chromium import launch_browser
from tools.notebooks import get_included_chapters, read_notebook
from tools.runner.cells import list_imported_modules, needs_pymc
from tools.runner.runtime import PYODIDE_VERSION
from tools.runner.testing.driver import CellDriver, copy_book, run_in_thread
from tools.serve import BOOK_DIRECTORY, BookServer

MAX_FIRST_VISIT_RATIO = 1.0
MAX_RETURN_VISIT_RATIO = 0.5
MAX_DELAYED_RUN_SECONDS = 1.0
MAX_REPEAT_SECONDS = 0.3
RUN_DELAY_SECONDS = 30
LIBRARIES = ["numpy", "scipy", "pandas", "matplotlib"]
BASELINE_TIMER_JS = """([indexURL, packages, imports]) => new Promise((resolve, onerror) => {
    const code = `
        const { loadPyodide } = await import("${indexURL}pyodide.mjs");
        const pyodide = await loadPyodide(${JSON.stringify({ indexURL, packages })});
        pyodide.runPython("import ${imports}");
        postMessage("done");`;
    const start = performance.now();
    const url = URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
    const onmessage = () => resolve((performance.now() - start) / 1000);
    Object.assign(new Worker(url, { type: "module" }), { onmessage, onerror });
})"""
# From the click on Run to the frame that shows the result.
RUN_TIMER_JS = """async cell => {
    const start = performance.now();
    cell.querySelector(".py-run").click();
    while (cell.classList.contains("py-busy")) await new Promise(done => setTimeout(done, 10));
    await new Promise(requestAnimationFrame);
    return (performance.now() - start) / 1000;
}"""


def time_baseline(browser: Browser, site_url: str, modules: list[str]) -> float:
    """Return the seconds that Pyodide alone takes to import the LIBRARIES that `modules` use."""
    imports = [name for name in modules if name.partition(".")[0] in LIBRARIES]
    if any(name.partition(".")[0] in ("lib", "empiricaldist") for name in modules):
        imports += ["matplotlib.pyplot", "pandas", "scipy.stats"]  # Imported by empiricaldist.
    index_url = f"{site_url}_static/python/pyodide-{PYODIDE_VERSION}/"
    with browser.new_page() as page:
        page.goto(f"{site_url}chapters/how-to-run.html")
        return float(page.evaluate(BASELINE_TIMER_JS, [index_url, LIBRARIES, ", ".join(imports)]))


def extract_answers(driver: CellDriver) -> dict[str, str]:
    """Return source code that passes each exercise's check, by exercise id, such as "1.2".

    The next cell has the solution: a function that ends in `return solved("1.2", variable)`.
    """
    answers = {}
    for exercise_cell, solution_cell in pairwise(driver.cells):
        if exercise_id := exercise_cell.get("exerciseNumber"):
            definition = solution_cell["originalSource"].rpartition("\n\n")[0]
            body = textwrap.dedent(definition.split("():\n", 1)[1])
            match = re.search(r'^return solved\(\s*"[\d.]+",\s*(\w+)', body, re.MULTILINE)
            assert match, f"The solution of {exercise_id} does not pass a variable to solved()."
            preamble = exercise_cell["originalSource"].rpartition("answer = ...")[0]
            check_call = f'check("{exercise_id}", {match[1]})'
            answers[exercise_id] = preamble + body[: match.start()] + check_call
    return answers


def time_check(driver: CellDriver, exercise_id: str) -> float:
    cell = driver.get_cell(exercise_id)
    seconds = float(cell.evaluate(RUN_TIMER_JS))
    assert cell.locator(".py-solved").is_visible(), f"{exercise_id} was not solved"
    return seconds


def time_visit(page: Page, exercise_id: str, delay_seconds: float = 0) -> float:
    """Reload `page`, wait for `delay_seconds`, and return the exercise cell's run time."""
    page.reload()
    CellDriver(page).open_editor(exercise_id)
    page.wait_for_timeout(1000 * delay_seconds)
    return time_check(CellDriver(page), exercise_id)


def time_chapter(
    browser: Browser, url: str, baseline_seconds: float, delay_seconds: float
) -> list[str]:
    """Return the table cells of the three visits, and of the repeat of each exercise's check."""
    with browser.new_page(reduced_motion="reduce") as page:
        driver = CellDriver(page)
        # Typing would start Python and fill the cache, so block its worker while saving the answer.
        page.route("**/worker.js*", lambda route: route.abort())
        page.goto(url)
        answers = extract_answers(driver)
        first_exercise = next(iter(answers))
        driver.set_source(first_exercise, answers[first_exercise])
        page.unroute_all()

        first_seconds = time_visit(page, first_exercise)
        driver.wait_for_cache()
        return_seconds = time_visit(page, first_exercise)
        delayed_seconds = time_visit(page, first_exercise, delay_seconds)
        repeat_texts = []
        for exercise_id, source in answers.items():
            driver.run_cell(exercise_id, source)
            seconds = statistics.median(time_check(driver, exercise_id) for _ in range(3))
            repeat_texts.append(format_measurement(seconds, MAX_REPEAT_SECONDS))
    first_ratio = format_measurement(first_seconds / baseline_seconds, MAX_FIRST_VISIT_RATIO)
    return_ratio = format_measurement(return_seconds / baseline_seconds, MAX_RETURN_VISIT_RATIO)
    return [
        f"{first_seconds:.1f} s, {first_ratio}",
        f"{return_seconds:.1f} s, {return_ratio}",
        format_measurement(delayed_seconds, MAX_DELAYED_RUN_SECONDS),
        ", ".join(repeat_texts),
    ]


def format_measurement(measured: float, target: float) -> str:
    return f"{measured:.2f} (missed)" if measured > target else f"{measured:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chapters", nargs="*", type=int, help="default: every runnable chapter")
    parser.add_argument("--book", type=Path, default=BOOK_DIRECTORY, help="the built site")
    parser.add_argument(
        "--delay", type=float, default=RUN_DELAY_SECONDS, help="seconds before the last Run"
    )
    options = parser.parse_args()
    print_header(
        "Chapter",
        "Baseline, s",
        f"First visit and ratio (target {MAX_FIRST_VISIT_RATIO:g})",
        f"Return visit and ratio (target {MAX_RETURN_VISIT_RATIO:g})",
        f"Return visit after {options.delay:g} s, s (target {MAX_DELAYED_RUN_SECONDS:g})",
        f"Repeat of each check, s (target {MAX_REPEAT_SECONDS:g})",
    )
    with (
        sync_playwright() as playwright,
        TemporaryDirectory() as directory,
        run_in_thread(BookServer(copy_book(options.book, Path(directory)), port=0)) as server,
    ):
        browser = launch_browser(playwright)
        for chapter_number, path in get_included_chapters().items():
            notebook = read_notebook(path)
            is_selected = not options.chapters or chapter_number in options.chapters
            is_front_page = chapter_number == 0
            if is_front_page or needs_pymc(notebook) or not is_selected:
                continue
            baseline_seconds = time_baseline(browser, server.url, list_imported_modules(notebook))
            url = f"{server.url}chapters/{path.stem}.html"
            timing_texts = time_chapter(browser, url, baseline_seconds, options.delay)
            print_row(chapter_number, f"{baseline_seconds:.1f}", *timing_texts)


if __name__ == "__main__":
    main()
