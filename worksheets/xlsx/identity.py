"""What the format has no place for: a sheet's id, full title, grid size and developer metadata.

It is kept in defined names whose scope is the sheet. Excel and LibreOffice preserve those, and
move them with a sheet that is renamed or reordered.
"""

import json
from base64 import b64decode, b64encode
from collections.abc import Mapping
from contextlib import suppress
from itertools import count, takewhile

from worksheets.sheet import Metadata, Sheet

PREFIX = "som_sheets_tab_"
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
        f"{PREFIX}{part}": f'"{text[start : start + _MAX_CONSTANT]}"'
        for part, start in enumerate(range(0, len(text), _MAX_CONSTANT))
    }


def restore(sheets: Mapping[int, Sheet], names: Mapping[int, Mapping[str, str]]) -> None:
    """Both are by position in the file. Each sheet ends with an id of its own.

    A copy made in Excel has the names too. The sheet that kept its title is the original.
    """
    claims = []
    for index, sheet in sheets.items():
        with suppress(ValueError, TypeError, KeyError):  # It has none, or they were edited.
            excel_title, saved = _decoded(names[index])
            claims.append((sheet.title != excel_title, index, saved))
    restored: dict[int, Sheet] = {}
    for is_renamed, index, saved in sorted(claims):
        if saved.id not in restored:
            restored[saved.id] = sheet = sheets[index]
            sheet.id, sheet.metadata = saved.id, saved.metadata
            sheet.row_count, sheet.column_count = saved.row_count, saved.column_count
            sheet.title = sheet.title if is_renamed else saved.title
    free_ids = (number for number in count(1) if number not in restored)
    for sheet in sheets.values():
        if restored.get(sheet.id) is not sheet:
            sheet.id = next(free_ids)


def _decoded(names: Mapping[str, str]) -> tuple[str, Sheet]:
    keys = takewhile(names.__contains__, (f"{PREFIX}{part}" for part in count()))
    identity = json.loads(b64decode("".join(names[key].strip('"') for key in keys), validate=True))
    numbers = [identity["id"], *identity["grid"]]
    if not all(type(number) is int and 0 <= number < 2**31 for number in numbers):
        raise ValueError("not an id or a size")
    sheet_id, rows, columns = numbers
    metadata = [Metadata(0, str(key), str(value)) for key, value in identity["metadata"]]
    sheet = Sheet(sheet_id, str(identity["title"]), rows, columns, metadata=metadata)
    return identity["excel_title"], sheet
