"""What a job keeps in a hidden tab. The format is described in docs/architecture.md."""

import re
import struct
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from io import BytesIO
from typing import Annotated, Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, PlainSerializer, PlainValidator, ValidationError

from som_sheets.errors import RefusalError

FORMAT = 2  # Each format only adds fields with defaults, so one reader opens them all.

_WARNING = "SOM Sheets keeps a trained map here. Please do not edit this tab."
_CELL_CHARACTERS = 32_000  # A Sheets cell holds 50,000, but one in a downloaded xlsx 32,767.
_MAX_UNPACKED_BYTES = 200_000_000  # A header is kept twice, and a table has up to 80 MB of text.
_ZLIB_START = re.compile(r"eA[A-Za-z0-9+/]{30}")  # in base64, at the level that is written
_DATA_START = struct.Struct("<4sII")  # a tag, a checksum of the rest, and the head's length

Model = TypeVar("Model", bound=BaseModel)


def _array_to_text(array: NDArray[Any]) -> str:
    file = BytesIO()
    np.save(file, array, allow_pickle=False)
    return b64encode(file.getvalue()).decode()


def _as_array(given: NDArray[Any] | str) -> NDArray[Any]:
    if isinstance(given, np.ndarray):
        return given
    return np.lib.format.read_array(BytesIO(b64decode(str(given))), allow_pickle=False)


# A field type for saved models: an array, kept bit for bit.
Array = Annotated[NDArray[Any], PlainValidator(_as_array), PlainSerializer(_array_to_text)]


def to_cells(model: BaseModel) -> list[str | int]:
    """Column A of the tab, from the top."""
    return _cells(_WARNING, zlib.compress(model.model_dump_json().encode(), level=1))


def _cells(warning: str, payload: bytes) -> list[str | int]:
    view, step = memoryview(payload), _CELL_CHARACTERS * 3 // 4
    parts = [b64encode(view[at : at + step]).decode() for at in range(0, len(view), step)]
    return [warning, FORMAT, len(parts), *parts]


def with_data_to_cells(warning: str, head: BaseModel, data: Sequence[bytes]) -> list[str | int]:
    """For long arrays, which would be slow to compress: a checksum, the head, and the data."""
    parts = [zlib.compress(head.model_dump_json(exclude_defaults=True).encode(), level=1), *data]
    checksum = reduce(lambda so_far, part: zlib.crc32(part, so_far), parts, 0)
    return _cells(warning, b"".join([_DATA_START.pack(b"data", checksum, len(parts[0])), *parts]))


def with_data_from_cells(
    head: type[Model], column: Mapping[int, object]
) -> tuple[Model, memoryview] | None:
    """None if it has been edited or damaged."""
    try:
        payload = memoryview(_payload(column, ""))
        _, checksum, size = _DATA_START.unpack_from(payload)
        if zlib.crc32(rest := payload[_DATA_START.size :]) != checksum:
            return None
        return head.model_validate_json(_inflated(rest[:size], "")), rest[size:]
    except (RefusalError, ValueError, struct.error):
        return None


def from_cells(model: type[Model], column: Mapping[int, object], remedy: str) -> Model:
    """`column` is by row, from 0. `remedy` is the sentence that says how to get a good one."""
    try:
        return model.model_validate_json(_unpacked(column, remedy))
    except ValueError:
        raise _damaged(remedy) from None


def find_saved(
    model: type[Model], sheets: Iterable[tuple[str, Sequence[object]]], remedy: str
) -> tuple[str, Model] | None:
    """The first of the sheets, each a title and its column A, that holds this kind of model.

    A download of a spreadsheet has lost the marks on our tabs, so they are known by content.
    """
    required = {name for name, field in model.model_fields.items() if field.is_required()}
    for title, cells in sheets:
        column = dict(enumerate(cells))
        is_headed = type(column.get(1)) is type(column.get(2)) is int
        if is_headed and _ZLIB_START.match(str(column.get(3))):
            document = _unpacked(column, remedy)
            try:
                return title, model.model_validate_json(document)
            except ValidationError as error:
                # Another job's state lacks fields. This job's, if it is faulty, has them all.
                lacks = {each["loc"] for each in error.errors() if each["type"] == "missing"}
                if lacks.isdisjoint((name,) for name in required):
                    raise _damaged(remedy) from None
    return None


def _unpacked(column: Mapping[int, object], remedy: str) -> bytes:
    return _inflated(_payload(column, remedy), remedy)


def _payload(column: Mapping[int, object], remedy: str) -> bytes:
    version, count = column.get(1), column.get(2)
    if isinstance(version, int) and version > FORMAT:
        raise RefusalError(
            "newer_format",
            f"This map was saved in format {version}, and this service reads up to format "
            f"{FORMAT}. Update the service.",
        )
    if version not in range(1, FORMAT + 1) or not isinstance(count, int):
        raise _damaged(remedy)
    try:
        return b64decode("".join(str(column[3 + part]) for part in range(count)), validate=True)
    except (KeyError, ValueError):
        raise _damaged(remedy) from None


def _inflated(payload: bytes | memoryview, remedy: str) -> bytes:
    unpacker = zlib.decompressobj()  # Its checksum finds edits.
    try:
        document = unpacker.decompress(payload, _MAX_UNPACKED_BYTES)
    except zlib.error:
        raise _damaged(remedy) from None
    if not unpacker.eof:
        raise _damaged(remedy)
    return document


def _damaged(remedy: str) -> RefusalError:
    return RefusalError(
        "damaged_state", f"The hidden tab that holds this map has been edited or damaged. {remedy}"
    )
