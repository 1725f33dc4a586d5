"""What a job keeps in a hidden tab. The format is described in docs/architecture.md."""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Mapping
from io import BytesIO
from typing import Annotated, Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, PlainSerializer, PlainValidator

from som_sheets.errors import RefusalError

FORMAT = 1

_WARNING = "SOM Sheets keeps a trained map here. Please do not edit this tab."
_CELL_CHARACTERS = 32_000  # A Sheets cell holds 50,000, but one in a downloaded xlsx 32,767.
_MAX_UNPACKED_BYTES = 100_000_000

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
    text = b64encode(zlib.compress(model.model_dump_json().encode(), level=1)).decode()
    parts = [text[at : at + _CELL_CHARACTERS] for at in range(0, len(text), _CELL_CHARACTERS)]
    return [_WARNING, FORMAT, len(parts), *parts]


def from_cells(model: type[Model], column: Mapping[int, object], remedy: str) -> Model:
    """`column` is by row, from 0. `remedy` is the sentence that says how to get a good one."""
    version, count = column.get(1), column.get(2)
    if isinstance(version, int) and version > FORMAT:
        raise RefusalError(
            "newer_format",
            f"This map was saved in format {version}, and this service reads up to format "
            f"{FORMAT}. Update the service.",
        )
    try:
        if version != FORMAT or not isinstance(count, int):
            raise ValueError("no heading")
        text = "".join(str(column[3 + part]) for part in range(count))
        unpacker = zlib.decompressobj()  # Its checksum finds edits.
        document = unpacker.decompress(b64decode(text, validate=True), _MAX_UNPACKED_BYTES)
        if not unpacker.eof:
            raise ValueError("cut short")
        return model.model_validate_json(document)
    except (KeyError, ValueError, zlib.error):
        raise RefusalError(
            "damaged_state",
            f"The hidden tab that holds this map has been edited or damaged. {remedy}",
        ) from None
