"""The XML parts of an xlsx archive, and the links between them (ECMA-376 part 2)."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from worksheets.xlsx import XlsxError

_MAX_HELD_ELEMENTS = 2_000_000
_MAX_TEXT = 50_000
_ESCAPED = re.compile(r"_x([0-9A-Fa-f]{4})_")


class Link(NamedTuple):
    kind: str  # such as "worksheet", "styles" or "comments"
    part: str


class Package:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._seen: set[str] = set()
        self.links = cache(self._links)

    def _links(self, part: str) -> dict[str, Link]:
        """By id."""
        folder, name = posixpath.split(part)
        index = posixpath.join(folder, "_rels", f"{name}.rels")
        if index not in self._archive.NameToInfo:
            return {}
        return {
            link.attrib["Id"]: Link(
                link.attrib["Type"].rpartition("/")[2],
                posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/"),
            )
            for link in self.tree(index)
        }

    def linked(self, part: str, kind: str) -> str | None:
        parts = (link.part for link in self.links(part).values() if link.kind == kind)
        return next((each for each in parts if each in self._archive.NameToInfo), None)

    def tree(self, part: str | None) -> Element:
        """Empty for a part that is absent."""
        return next(self.stream(part)) if part else Element("")

    def stream(self, part: str, *tags: str) -> Iterator[Element]:
        """Each element with one of these tags, emptied once it has been seen; then the root."""
        if part in self._seen:  # A small file could otherwise be read thousands of times over.
            raise ValueError("two links lead to one part")
        self._seen.add(part)
        endings, since_last = tuple(f"}}{tag}" for tag in tags), 0
        with self._archive.open(part) as file:
            for _, element in iterparse(file):
                since_last += 1
                if element.tag.endswith(endings):
                    yield element
                    element.clear()
                    since_last = 0
                elif since_last > _MAX_HELD_ELEMENTS:
                    raise XlsxError("A part of the workbook is too large to read.")
        yield element


def attributes(parent: Element, path: str) -> dict[str, str]:
    """Of the first element at this path below the parent; none if there is no such element."""
    found = children(parent, path)
    return found[0].attrib if found else {}


def children(parent: Element, path: str) -> list[Element]:
    """In any namespace, since the strict form of the format has its own."""
    return parent.findall("/".join(f"{{*}}{tag}" for tag in path.split("/")))


def is_true(flag: str | None) -> bool:
    return flag in ("1", "true")


def rich_text(element: Element) -> str:
    """The text of a string or of its runs, without phonetic guides."""
    if len(element) == 1 and element[0].tag.endswith("}t"):
        return unescaped(element[0].text or "")
    runs = children(element, "t") + children(element, "r/t")
    return unescaped("".join(run.text or "" for run in runs))


def unescaped(text: str) -> str:
    if "_x" in text:
        units = _ESCAPED.sub(lambda found: chr(int(found[1], 16)), text)
        text = units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if len(text) > _MAX_TEXT:
        raise XlsxError(f"A cell has more than the limit of {_MAX_TEXT:,} characters.")
    return text
