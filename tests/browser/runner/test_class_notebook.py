"""The notebook that analyses a class's coin flips, run on a file that the user adds."""

import io

import pandas as pd
from playwright.sync_api import expect

from tests.browser.runner.notebook_driver import TIMEOUT_MS


def test_class_notebook_warns_until_outputs_are_from_added_file(shared_kernel):
    workbook = io.BytesIO()
    rows = {"student": ["Ann", "Zoë", "Cat"], "heads": [24, 49, 27], "flips": 50}
    pd.DataFrame(rows).to_excel(workbook, index=False)
    with shared_kernel.open_page("class-flips") as driver:
        page = driver.page
        panel = page.locator(".py-work")  # The "Your work" panel, which lists added files.
        # The name is a suffix of "simulated-class.csv", which the first cell reads.
        driver.add_file("class.csv", b"heads,flips\n1,2\n")
        expect(panel).to_contain_text("not from “class.csv”: no cell names it")
        driver.add_file("us.xlsx", workbook.getvalue())
        expect(panel).to_contain_text("not from “us.xlsx”: no cell names it")
        cell_id, original_source = "read", driver.cells[0]["originalSource"]
        driver.set_source(cell_id, original_source.replace("simulated-class.csv", "us.xlsx"))
        expect(panel).to_contain_text("not from “us.xlsx” until you run")
        page.get_by_role("button", name="Run all").click()
        expect(panel).to_contain_text("outputs are above", timeout=TIMEOUT_MS)
        expect(panel).not_to_contain_text("not from")

        article_text = page.locator("article.bd-article").inner_text()
        assert "Zoë: 49 heads in 50" in article_text
        assert "Verdict: groups differ" in article_text
        assert "S17" not in article_text  # A student in simulated-class.csv.
        for figure in ("draw-histogram", "draw-intervals"):
            expect(driver.get_cell(figure).locator(".py-output img")).to_be_visible()

        driver.add_file("us.xlsx", workbook.getvalue())  # A corrected file has the same name.
        expect(panel).to_contain_text("not from “us.xlsx” until you run")
        assert driver.script_errors == []
