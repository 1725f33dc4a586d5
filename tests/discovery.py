"""Checks requests against Google's own description of the API, `sheets.v4.json`.

It shares no code with the test spreadsheet, so a mistake made there is not repeated here.
"""

import json
import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import orjson

# The schema that each request's `fields` mask starts from.
MASK_ROOTS = {
    "UpdateCellsRequest": "CellData",
    "RepeatCellRequest": "CellData",
    "UpdateSheetPropertiesRequest": "SheetProperties",
    "UpdateDimensionPropertiesRequest": "DimensionProperties",
}
# The document says in prose only that these take one of their fields.
ONE_OF = {"Request", "ExtendedValue", "ColorStyle"}
CELL_TYPES = {str, int, float, bool, type(None)}


def check_exchange(exchange):
    """Assert that a logged request's path, query, masks and body are as the document says."""
    method = find_method(exchange.method, exchange.path)
    parameters = {**document()["parameters"], **method["parameters"]}
    for name, values in exchange.query.items():
        check_parameter(name, values, parameters.get(name, {}))
    for mask in exchange.query.get("fields", []):
        check_mask(mask, method["response"])
    if not exchange.body:
        return
    assert "request" in method, f"{method['id']} takes no body"
    try:
        body = orjson.loads(exchange.body)
    except orjson.JSONDecodeError as error:
        raise AssertionError(f"the body is not JSON: {error}") from None
    named_checker(method["request"]["$ref"])(body)


@cache
def document():
    package = Path(find_spec("googleapiclient").origin).parent
    return json.loads((package / "discovery_cache/documents/sheets.v4.json").read_bytes())


def methods(resource):
    yield from resource.get("methods", {}).values()
    for inner in resource.get("resources", {}).values():
        yield from methods(inner)


def find_method(verb, path):
    for method in methods(document()):
        pattern = re.sub(r"\{\w+\}", r"[\\w-]+", method["path"].replace("{range}", ".+"))
        if method["httpMethod"] == verb and re.fullmatch("/" + pattern, path):
            return method
    raise AssertionError(f"no method {verb} {path}")


def check_parameter(name, values, parameter):
    assert parameter.get("location") == "query", f"no query parameter {name}"
    assert len(values) == 1 or parameter.get("repeated"), f"{name} cannot be repeated"
    for value in values:
        if parameter["type"] == "boolean":
            assert value.lower() in ("true", "false"), f"{name} is not true or false"
        assert value in parameter.get("enum", [value]), f"{name} cannot be {value}"


def check_mask(mask, root):
    name = r"\s*(?:\w+|\*)\s*"
    path = rf"{name}(?:[./]{name})*"
    flat, groups = mask, 1
    while groups:  # fold the innermost a(b,c) into a.b,a.c until none is left
        flat, groups = re.subn(
            rf"({path})\(([^()]*)\)(?=\s*(?:[,)]|$))",
            lambda group: ",".join(f"{group[1]}.{part}" for part in group[2].split(",")),
            flat,
        )
    for field in flat.split(","):
        assert re.fullmatch(path, field), f"malformed mask {mask!r}"
        schema = root
        for step in re.findall(r"\w+", field):
            schema = schema.get("items", schema)
            known = document()["schemas"].get(schema.get("$ref"), {}).get("properties", {})
            assert step in known, f"no field {field} in the mask {mask!r}"
            schema = known[step]


@cache
def named_checker(name):
    properties = document()["schemas"][name]["properties"]
    checkers = {}  # filled on first use, since the schemas refer to each other

    def check(message):
        assert type(message) is dict, f"{name} is not an object"
        for field, value in message.items():
            if field not in checkers:
                assert field in properties, f"{name} has no field {field}"
                checkers[field] = checker(properties[field], f"{name}.{field}")
            if value is not None:
                checkers[field](value)
        if name in ONE_OF:
            assert len(message) <= 1, f"{name} takes one field, not {list(message)}"
        elif name in MASK_ROOTS:
            check_mask(message.get("fields") or "", {"$ref": MASK_ROOTS[name]})

    return check


def checker(schema, where):
    if "$ref" in schema:
        return named_checker(schema["$ref"])
    if schema["type"] == "array":
        return array_checker(schema["items"], where)
    if schema["type"] == "object":
        check_items = array_checker(schema["additionalProperties"], where)
        return lambda mapping: check_items(list(mapping.values()))
    types = {"string": (str,), "boolean": (bool,), "integer": (int,), "number": (int, float)}
    allowed, names = types[schema["type"]], schema.get("enum")
    limit = 2**31 if schema.get("format") == "int32" else None

    def check(value):
        assert type(value) in allowed, f"{where} is not of type {schema['type']}"
        assert names is None or value in names, f"{where} cannot be {value}"
        assert limit is None or -limit <= value < limit, f"{where} is outside int32"

    return check


def array_checker(items, where):
    check_item = None if items.get("type") == "any" else checker(items, where)

    def check(array):
        assert type(array) is list, f"{where} is not an array"
        if check_item is None:
            assert CELL_TYPES.issuperset(map(type, array)), f"{where} holds a nested value"
        else:
            for item in array:
                check_item(item)

    return check
