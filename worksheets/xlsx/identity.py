"""What the format has no place for: a sheet's id, full title, grid size and developer metadata.

It is kept in defined names whose scope is the sheet. Excel and LibreOffice preserve those, and
move them with a sheet that is renamed or reordered.
"""

import json
from base64 import b64encode

from worksheets.sheet import Sheet

_PREFIX = "som_sheets_tab_"
_MAX_CONSTANT = 250  # Excel allows 255 characters in a formula's text constant.


def defined_names(sheet: Sheet, excel_title: str) -> dict[str, str]:
    """Names and their formulas. An ordinary sheet needs none."""
    if not sheet.metadata and sheet.title == excel_title:
        return {}
    identity = {
        "id": sheet.id,
        "title": sheet.title,
        "excel_title": excel_title,
        "grid": [sheet.row_count, sheet.column_count],
        "metadata": [[entry.key, entry.value] for entry in sheet.metadata],
    }
    text = b64encode(json.dumps(identity).encode()).decode()
    return {
        f"{_PREFIX}{part}": f'"{text[start : start + _MAX_CONSTANT]}"'
        for part, start in enumerate(range(0, len(text), _MAX_CONSTANT))
    }
