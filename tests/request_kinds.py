"""The kinds of request in a test spreadsheet's log: methods, fields, masks and named options."""

import re

import orjson

from tests.discovery import find_method

# Their values choose a behaviour. Those of other fields are data.
OPTIONS = re.compile(r"(type|style|dimension|visibility|Type|Option|Dimension|Alignment|Strategy)$")


def request_kinds(log):
    kinds = set()
    for exchange in log:
        method = find_method(exchange.method, exchange.path)["id"]
        kinds |= {method, *leaves(method, exchange.query)}
        kinds |= set(leaves(method, orjson.loads(exchange.body or b"{}")))
    return kinds


def leaves(path, item):
    if isinstance(item, dict):
        for name, inner in item.items():
            yield from leaves(f"{path}.{name}", inner)
    elif isinstance(item, list):
        for inner in item:
            yield from leaves(path, inner)
    elif path.endswith(".fields"):
        yield from (f"{path}={field}" for field in mask_fields(item))
    else:
        yield f"{path}={item}" if OPTIONS.search(path) else path


def mask_fields(mask):
    """a(b,c) is a.b and a.c."""
    prefixes = [""]
    for name, mark in re.findall(r"([^(),]*)([(),]|$)", mask):
        if mark == "(":
            prefixes.append(f"{prefixes[-1]}{name}.")
            continue
        if name:
            yield prefixes[-1] + name
        if mark == ")":
            prefixes.pop()
