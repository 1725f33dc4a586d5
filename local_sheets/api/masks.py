"""Field masks: `a.b`, `a/b`, `a(b,c)`, commas and `*`."""

import re
from collections.abc import Mapping
from typing import Any

from local_sheets.api.shapes import Json
from local_sheets.errors import SheetsError, unknown

Path = tuple[str, ...]
Mask = dict[str, "Mask"] | None  # a tree of the chosen fields; None chooses all below


def parse(text: str, shape: Any) -> Mask:
    """The mask as a tree, with every name checked against the shape."""
    paths = _paths(text)
    for path in paths:
        inner = shape
        for name in path:
            inner = inner[0] if isinstance(inner, list) else inner
            if not isinstance(inner, dict) or name not in inner:
                raise unknown(f"the field '{'.'.join(path)}' in a field mask")
            inner = inner[name]
    return _tree(paths)


def _paths(text: str) -> list[Path]:
    tokens = [*re.findall(r"\w+|\S", text), ""][::-1]
    malformed = SheetsError(f"Invalid field selection {text}")

    def group(prefix: Path, closer: str) -> list[Path]:
        paths, path = [], prefix
        while True:
            name = tokens.pop()
            if name != "*" and not name.isidentifier():
                raise malformed
            path, mark = (*path, name), tokens.pop()
            if mark in (".", "/"):
                continue
            if mark == "(":
                paths += group(path, ")")
                mark = tokens.pop()
            else:
                paths.append(path[:-1] if name == "*" else path)
            if mark == closer:
                return paths
            if mark != ",":
                raise malformed
            path = prefix

    return group((), "")


def _tree(paths: list[Path]) -> Mask:
    if () in paths:
        return None
    heads = dict.fromkeys(path[0] for path in paths)
    return {head: _tree([path[1:] for path in paths if path[0] == head]) for head in heads}


def chosen(request: Json, shape: Json, fields: Mapping[str, Path]) -> list[str]:
    """The names of those `fields` that an update's mask reaches. Each is set as a whole."""
    if not request.get("fields"):
        raise SheetsError(
            "At least one field must be listed in 'fields'. (Use '*' to indicate all fields.)"
        )
    parse(request["fields"], shape)
    names = []
    for path in _paths(request["fields"]):
        reached = [name for name, field in fields.items() if field[: len(path)] == path]
        if not reached:
            raise unknown(f"how to update '{'.'.join(path)}' alone")
        names += reached
    return names


def at(message: Json, path: Path) -> Any:
    """The item at the path, or None."""
    item: Any = message
    for name in path:
        item = item.get(name)
        if item is None:
            return None
    return item


def select(value: Any, mask: Mask) -> Any:
    """Cut a reply down to the mask, and drop the fields that are None.

    A costly part is given as a function of its own mask, and is built only when it is chosen.
    """
    if callable(value):
        return value(mask)
    if isinstance(value, list):
        return [select(item, mask) for item in value]
    if not isinstance(value, dict):
        return value
    selected = {
        name: select(item, mask and mask[name])
        for name, item in value.items()
        if mask is None or name in mask
    }
    return {name: item for name, item in selected.items() if item is not None}
