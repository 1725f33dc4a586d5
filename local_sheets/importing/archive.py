"""Measures an xlsx file before it is read: the reader would fill any rectangle that it spans."""

import posixpath
import re
from collections.abc import Iterator
from xml.etree import ElementTree
from zipfile import ZipFile

from local_sheets.a1 import column_index
from local_sheets.importing import limits

_BLOCK = 1 << 20
_MAX_INDEX_BYTES = 5_000_000
# A cell that closes itself has a style but no value, and formatted empty cells are ordinary.
_FILLED_CELL = re.compile(rb"""c [^>]*?r=["']([A-Za-z]+\d+)["'][^>]*(?<!/)>""")
_UNCALCULATED = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")


class Archive:
    def __init__(self, zip: ZipFile) -> None:
        self._zip = zip
        sizes = {part.filename: part.file_size for part in zip.infolist()}
        _check_unpacked(sum(sizes.values()), limits.MAX_UNPACKED_BYTES)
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
        _check_unpacked(sum(sizes[name] for name in shared), limits.MAX_FILE_BYTES)
        for name in shared:
            for _ in self._blocks(name):  # fails if the part is longer than it declares
                pass

    def check_sheet(self, title: str) -> bool:
        """Refuse a sheet past the limits. True if it has formulas that were never calculated."""
        height = width = cells = 0
        uncalculated = False
        for block in self._blocks(self._parts[title]):
            names = b" ".join(_FILLED_CELL.findall(block)).upper()
            rows = set(names.translate(None, b"ABCDEFGHIJKLMNOPQRSTUVWXYZ").split())
            letters = set(names.translate(None, b"0123456789").split())
            height = max([height, *map(int, rows)])
            width = max([width, *(column_index(name.decode()) + 1 for name in letters)])
            limits.check_extent(height, width)
            cells += block.count(b"</c>") + block.count(b":c>")  # a cell need not give its name
            limits.check_total(cells)
            uncalculated = uncalculated or any(
                b't="str"' not in block[block.rfind(b"<c ", 0, found.start()) : found.start()]
                for found in _UNCALCULATED.finditer(block)
            )
        return uncalculated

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
