"""Measures an xlsx file before it is read: the reader would fill any rectangle that it spans."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from xml.etree import ElementTree
from zipfile import ZipFile

from som_sheets.tables import limits
from som_sheets.tables.ranges import column_index

_BLOCK = 1 << 20
_MAX_INDEX_BYTES = 5_000_000
# A cell that closes itself has a style but no value, and formatted empty cells are ordinary.
_FILLED_CELL = re.compile(rb"""c [^>]*?r=["']([A-Za-z]+\d+)["'][^>]*(?<!/)>""")
_UNCALCULATED = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
_HIDDEN_ROW = re.compile(rb"""row [^>]*?\br=["'](\d+)["'][^>]*? hidden=["'](?:1|true)""")


@dataclass
class Survey:
    """Of one sheet."""

    height: int = 0
    width: int = 0
    cells: int = 0
    lacks_results: bool = False  # of its formulas
    filtered_rows: list[int] = field(default_factory=list)


class Archive:
    def __init__(self, zip: ZipFile) -> None:
        self._zip = zip
        self.survey = cache(self._survey)
        sizes = {part.filename: part.file_size for part in zip.infolist()}
        _check_unpacked(sum(sizes.values()), limits.UNPACKED_BYTES)
        targets = {
            link.get("Id"): posixpath.join("xl", link.get("Target", "")).lstrip("/")
            for link in self._xml("xl/_rels/workbook.xml.rels")
        }
        self._parts = {
            sheet.get("name"): posixpath.normpath(targets[value])
            for sheet in self._xml("xl/workbook.xml").iterfind("{*}sheets/{*}sheet")
            for key, value in sheet.items()
            if key.endswith("}id") and value
        }
        shared = sizes.keys() - self._parts.values()
        _check_unpacked(sum(sizes[name] for name in shared), limits.FILE_BYTES)
        for name in shared:
            for _ in self._blocks(name):  # fails if the part is longer than it declares
                pass

    def _survey(self, title: str) -> Survey:
        found, has_filter = Survey(), False
        for block in self._blocks(self._parts[title]):
            names = b" ".join(_FILLED_CELL.findall(block)).upper()
            rows = set(names.translate(None, b"ABCDEFGHIJKLMNOPQRSTUVWXYZ").split())
            letters = set(names.translate(None, b"0123456789").split())
            found.height = max([found.height, *map(int, rows)])
            found.width = max([found.width, *(column_index(it.decode()) + 1 for it in letters)])
            found.cells += block.count(b"</c>") + block.count(b":c>")  # A cell need not be named.
            if max(found.cells, found.height * found.width) > limits.GRID_CELLS:
                break
            found.lacks_results = found.lacks_results or any(
                b't="str"' not in block[block.rfind(b"<c ", 0, match.start()) : match.start()]
                for match in _UNCALCULATED.finditer(block)
            )
            if b" hidden=" in block:
                found.filtered_rows += map(int, _HIDDEN_ROW.findall(block))
            has_filter = has_filter or b"autoFilter " in block or b"tablePart " in block
        return found if has_filter else replace(found, filtered_rows=[])

    def _xml(self, name: str) -> ElementTree.Element:
        _check_unpacked(self._zip.getinfo(name).file_size, _MAX_INDEX_BYTES)
        return ElementTree.fromstring(b"".join(self._blocks(name)))

    def _blocks(self, name: str) -> Iterator[bytes]:
        """The part in pieces that end between tags."""
        with self._zip.open(name) as part:
            rest = b""
            while block := part.read(_BLOCK):
                cut = block.rfind(b">") + 1 or len(block)
                yield rest + block[:cut]
                rest = block[cut:]
            yield rest


def _check_unpacked(size: int, limit: int) -> None:
    if size > limit:
        raise limits.too_large(f"The workbook unpacks to more than its limit of {limit:,} bytes.")
