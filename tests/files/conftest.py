import pytest
import xlsxwriter


@pytest.fixture
def text_file(tmp_path):
    def save(text, encoding="utf-8"):
        path = tmp_path / "data.csv"
        path.write_bytes(text.encode(encoding))
        return path

    return save


@pytest.fixture
def workbook(tmp_path):
    """Save sheets given as name=rows, or as name=function of the empty worksheet."""

    def save(**sheets):
        path = tmp_path / "data.xlsx"
        with xlsxwriter.Workbook(path) as book:
            for name, content in sheets.items():
                sheet = book.add_worksheet(name)
                if callable(content):
                    content(sheet)
                else:
                    for i, row in enumerate(content):
                        sheet.write_row(i, 0, row)
        return path

    return save
