"""Refusals, worded for the person in the sheet."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError

_MAX_SENTENCES = 3
_MAX_NAME_LENGTH = 80
_ENTRY_KEYS = ("items", "additionalProperties")  # of a list and of a dictionary

_Schema = Mapping[str, Any]  # a part of a JSON Schema


class Alternative(NamedTuple):
    """One way to settle a refusal, which a sidebar offers as a button."""

    label: str
    options: Mapping[str, Any]


class RefusalError(Exception):
    """The message says what is wrong, where, and what to do. It never quotes a cell's value.

    `options` names the request's fields that can settle it, so that a sidebar can show them.
    """

    def __init__(
        self,
        code: str,
        message: str,
        status: int = 422,
        *,
        options: Sequence[str] = (),
        alternatives: Sequence[Alternative] = (),
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.status = status
        self.options = tuple(options)
        self.alternatives = tuple(alternatives)

    def __reduce__(self) -> tuple[Any, ...]:
        """So that it can cross from a worker process."""
        return RefusalError, (self.code, self.message), vars(self)


def invalid_request(
    error: ValidationError, model: type[BaseModel], body: object = None
) -> RefusalError:
    """Says what each wrong field must be, from the model's schema. `body` is what was checked."""
    schema = model.model_json_schema()
    problems = error.errors(include_input=False, include_url=False)
    sentences: dict[str, None] = {}  # Each alternative of a union reports the same field.
    for problem in problems:
        field = _field_at(problem["loc"], schema, body)
        sentences[_sentence(problem, field, schema.get("$defs", {}))] = None
        if len(sentences) == _MAX_SENTENCES:
            break
    named = {problem["loc"][0] for problem in problems if problem["loc"]}
    options = [name for name in model.model_fields if name in named]
    return RefusalError("invalid_request", " ".join(sentences), options=options)


class _Field(NamedTuple):
    name: str  # as a sentence begins: "Weight of the column Spend"; empty for the whole request
    schema: _Schema
    description: str


def _field_at(path: Sequence[str | int], root: _Schema, value: Any) -> _Field:
    """Follows the path for as long as the schema knows it."""
    field, owner = _Field("", root, ""), ""
    for step in path:
        kinds = _alternatives(field.schema, root.get("$defs", {}))
        properties = {
            key: part for kind in kinds for key, part in kind.get("properties", {}).items()
        }
        entries = [kind[key] for kind in kinds for key in _ENTRY_KEYS if kind.get(key)]
        if step in properties:
            part = properties[step]
            field = _Field(_title(str(step), part) + owner, part, part.get("description", ""))
            value = value.get(step) if isinstance(value, dict) else None
        elif entries and isinstance(entries[0], dict):
            is_listed = isinstance(value, list) and isinstance(step, int)
            value = value[step] if is_listed else None
            entry = f"Entry {step + 1}" if isinstance(step, int) else "Each entry"
            field = field._replace(name=f"{entry} of {_lowered(field.name)}", schema=entries[0])
            column = value.get("column") if isinstance(value, dict) else None
            is_named = isinstance(column, str) and 0 < len(column) <= _MAX_NAME_LENGTH
            owner = f" of the column {column}" if is_named else f" in {_lowered(field.name)}"
    return field


def _title(name: str, schema: _Schema) -> str:
    """The field's own title, or else its name as words."""
    words = name.replace("_", " ")
    title: str = schema.get("title", words.title())
    return words.capitalize() if title == words.title() else title


def _sentence(problem: Mapping[str, Any], field: _Field, definitions: _Schema) -> str:
    if problem["type"] == "extra_forbidden":
        option = str(problem["loc"][-1])[:_MAX_NAME_LENGTH]
        return f"{field.name or 'This job'} has no option {option}; leave it out."
    if problem["type"] == "value_error":  # raised by our own validators, in our own words
        reason = str(problem["ctx"]["error"]).rstrip(".")
        if not field.name:
            return f"{reason}."
        return f"{field.name} is not valid: {_lowered(reason)}. {field.description}".strip()
    if not field.name:
        return 'Send a JSON object, such as {"spreadsheet_id": "..."}.'
    if problem["type"] == "missing":
        return f"{field.name} is missing. {field.description}".strip()
    if problem["type"] == "string_pattern_mismatch":
        return f"{field.name} is not valid. {field.description}".strip()
    allowed = ", or ".join(map(_allowed, _alternatives(field.schema, definitions)))
    return f"{field.name} must be {allowed}."


def _alternatives(schema: _Schema, definitions: _Schema) -> list[_Schema]:
    """What a value may be, apart from null."""
    if "$ref" in schema:
        return _alternatives(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    if "anyOf" in schema:
        return [kind for part in schema["anyOf"] for kind in _alternatives(part, definitions)]
    return [] if schema.get("type") == "null" else [schema]


def _allowed(schema: _Schema) -> str:
    if "enum" in schema:
        *others, last = map(str, schema["enum"])
        return f"{', '.join(others)} or {last}" if others else last
    match schema.get("type"):
        case "integer":
            low = schema.get("minimum", schema.get("exclusiveMinimum"))
            high = schema.get("maximum", schema.get("exclusiveMaximum"))
            low = low + 1 if "exclusiveMinimum" in schema else low
            high = high - 1 if "exclusiveMaximum" in schema else high
            return f"a whole number{_between(low, high)}"
        case "number" if "exclusiveMinimum" in schema or "exclusiveMaximum" in schema:
            limits = [f"{words} {schema[key]:,}" for key, words in _LIMITS if key in schema]
            return f"a number that is {' and '.join(limits)}"
        case "number":
            return f"a number{_between(schema.get('minimum'), schema.get('maximum'))}"
        case "string":
            return f"text{_length(schema.get('minLength'), schema.get('maxLength'), 'characters')}"
        case "array":
            return f"a list{_length(schema.get('minItems'), schema.get('maxItems'), 'entries')}"
        case "boolean":
            return "true or false"
    return "an object with named fields"


_LIMITS = (
    ("minimum", "at least"),
    ("exclusiveMinimum", "above"),
    ("maximum", "at most"),
    ("exclusiveMaximum", "below"),
)


def _between(low: float | None, high: float | None) -> str:
    if low is None:
        return "" if high is None else f" up to {high:,}"
    return f" of {low:,} or more" if high is None else f" from {low:,} to {high:,}"


def _length(low: int | None, high: int | None, units: str) -> str:
    if not high:
        return f" of {low:,} or more {units}" if low else ""
    return f" of {low:,} to {high:,} {units}" if low else f" of at most {high:,} {units}"


def _lowered(words: str) -> str:
    return words[:1].lower() + words[1:]
