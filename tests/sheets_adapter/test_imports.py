import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("statement", "loaded"),
    [
        ("from sheets_adapter import Box, NewTab, Picture, Style", "[]"),
        ("import som_sheets.service.app", "['gspread', 'requests']"),
    ],
)
def test_http_libraries_load_with_the_service_and_not_for_drawing(statement, loaded):
    code = f"{statement}; import sys; print(sorted({{'gspread', 'requests'}} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == loaded
