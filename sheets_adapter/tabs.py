"""Tabs, and the developer metadata by which we know our own."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field

import orjson

from sheets_adapter.bodies import Json, encode
from sheets_adapter.geometry import Box
from sheets_adapter.picture import Picture, Value

_MARK = "som-sheets"


def new_id() -> int:
    return 1 + secrets.randbelow(2**31 - 1)


@dataclass(frozen=True)
class Tab:
    id: int
    title: str
    rows: int = 0
    columns: int = 0
    hidden: bool = False
    kind: str | None = None  # None for a user's tab, and for ours until it is finished
    group: int | None = None  # the id of the first tab of those published together
    is_companion: bool = False  # made hidden, to serve the visible tabs of its group
    abandoned_at: float | None = None  # for an unfinished tab: when its run is surely over
    orphaned_at: float | None = None  # for a companion: when its visible tabs were found gone
    batches: int = 0  # for an unfinished tab: how many of its batches have landed
    merges: Sequence[Box] = ()
    has_filter: bool = False  # known only where the merges were read
    source_id: int | None = None  # of the user's tab that it was made from

    def range(self, box: Box | None = None) -> str:
        """In A1 notation. Always quoted, since a title may look like a cell."""
        quoted = "'{}'".format(self.title.replace("'", "''"))
        return f"{quoted}!{box.a1}" if box else quoted


@dataclass(frozen=True)
class NewTab:
    kind: str | None  # None hands the tab over: once it is finished, it is the user's own
    picture: Picture
    suffix: str = ""  # ends the title
    hidden: bool = False
    gridlines: bool = False
    frozen_rows: int = 0
    frozen_columns: int = 0
    table: Sequence[Sequence[Value]] = ()  # rows of equal length from A1, however many
    # Choosing the id lets one batch make and paint the tab, and makes a second landing fail.
    id: int = field(default_factory=new_id)
    source_id: int | None = None


def parse_tab(sheet: Json) -> Tab:
    properties = sheet["properties"]
    tab_id = properties.get("sheetId", 0)
    grid = properties.get("gridProperties", {})
    mark = _own_mark(tab_id, sheet.get("developerMetadata", []))
    return Tab(
        tab_id,
        properties["title"],
        grid.get("rowCount", 0),
        grid.get("columnCount", 0),
        properties.get("hidden", False),
        mark.get("kind"),
        mark.get("group"),
        mark.get("is_companion", False),
        None if "kind" in mark else mark.get("abandoned_at"),
        mark["orphaned_at"],
        mark.get("batches", 0),
        [_box(merge) for merge in sheet.get("merges", [])],
        "basicFilter" in sheet,
        mark.get("source_id"),
    )


def _own_mark(tab_id: int, metadata: list[Json]) -> Json:
    """A mark names its tab, so a user's copy of our tab is theirs even if the mark is copied."""
    mark: Json = {}
    parts = [item for item in metadata if item.get("metadataKey") == f"{_MARK}:{tab_id}"]
    checks = [(0.0, False)]
    for item in parts:
        part = orjson.loads(item["metadataValue"])
        mark |= part
        if "is_orphan" in part:
            checks.append((part["checked_at"], part["is_orphan"]))
    checked_at, is_orphan = max(checks)  # Google promises no order.
    return mark | {"batches": len(parts), "orphaned_at": checked_at if is_orphan else None}


def _box(area: Json) -> Box:
    row, column = area.get("startRowIndex", 0), area.get("startColumnIndex", 0)
    return Box(row, column, area["endRowIndex"] - row, area["endColumnIndex"] - column)


def finished_mark(tab: Tab) -> tuple[str, str]:
    """The key and the value of the developer metadata that makes a tab ours."""
    mark = {"kind": tab.kind, "group": tab.group, "is_companion": tab.is_companion}
    return _entry(tab, mark if tab.source_id is None else mark | {"source_id": tab.source_id})


def mark_finished(tab: Tab) -> bytes:
    return _mark_request(tab, *finished_mark(tab), tab.id)


def mark_unfinished(tab: Tab, abandoned_at: float) -> bytes:
    return _mark_request(tab, *_entry(tab, {"abandoned_at": abandoned_at}), new_id())


def mark_orphan(tab: Tab, is_orphan: bool, now: float) -> bytes:
    return _mark_request(tab, *_entry(tab, {"is_orphan": is_orphan, "checked_at": now}), new_id())


def _entry(tab: Tab, mark: Json) -> tuple[str, str]:
    return f"{_MARK}:{tab.id}", encode(mark).decode()


def _mark_request(tab: Tab, key: str, value: str, mark_id: int) -> bytes:
    metadata = {
        "metadataId": mark_id,  # A batch that holds it cannot land twice.
        "metadataKey": key,
        "metadataValue": value,
        "location": {"sheetId": tab.id},
        "visibility": "DOCUMENT",
    }
    return encode({"createDeveloperMetadata": {"developerMetadata": metadata}})


def add_request(tab: Tab, new: NewTab) -> bytes:
    grid = {
        "rowCount": tab.rows,
        "columnCount": tab.columns,
        "frozenRowCount": new.frozen_rows,
        "frozenColumnCount": new.frozen_columns,
        "hideGridlines": not new.gridlines,
    }
    properties = {"sheetId": tab.id, "title": tab.title, "hidden": tab.hidden}
    return encode({"addSheet": {"properties": {**properties, "gridProperties": grid}}})


def update_request(tab_id: int, fields: str, **properties: object) -> bytes:
    update = {"properties": {"sheetId": tab_id, **properties}, "fields": fields}
    return encode({"updateSheetProperties": update})


def delete_request(tab: Tab) -> bytes:
    return encode({"deleteSheet": {"sheetId": tab.id}})
