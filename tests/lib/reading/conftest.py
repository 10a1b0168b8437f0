import io
import zipfile

import openpyxl
import pytest


@pytest.fixture
def write_text(tmp_path):
    """A function that writes text or bytes, with no newline translation, and returns the path."""

    def write_file(text, encoding="utf-8"):
        path = tmp_path / "flips.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode(encoding))
        return path

    return write_file


@pytest.fixture
def write_workbook(tmp_path):
    """A function that writes a worksheet of rows for each keyword, and returns the path.

    ``edit`` modifies the workbook first. Each (old, new) pair of bytes in ``replacements`` is then
    applied to the archive's members and their names.
    """

    def write_file(edit=lambda workbook: None, replacements=(), **sheets):
        workbook = openpyxl.Workbook()
        workbook.remove(workbook.active)
        for name, rows in sheets.items():
            sheet = workbook.create_sheet(name)
            for row in rows:
                sheet.append(row)
        edit(workbook)
        buffer, path = io.BytesIO(), tmp_path / "flips.xlsx"
        workbook.save(buffer)
        with zipfile.ZipFile(buffer) as source, zipfile.ZipFile(path, "w") as target:
            for name in source.namelist():
                content = source.read(name)
                for old, new in replacements:
                    name = name.replace(old.decode(), new.decode())
                    content = content.replace(old, new)
                target.writestr(name, content)
        return path

    return write_file
