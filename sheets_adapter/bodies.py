"""Request bodies: compact JSON, cut and packed to the size that Google advises."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import ceil
from typing import Any, TypeVar

import orjson

MAX_BODY_BYTES = 2_000_000

Json = dict[str, Any]
Row = TypeVar("Row")


def encode(request: Json) -> bytes:
    return orjson.dumps(request, option=orjson.OPT_SERIALIZE_NUMPY)


def batch_body(requests: Iterable[bytes], returning: str | None = None) -> bytes:
    """`returning` is a range that the reply is to hold."""
    rest = {"includeSpreadsheetInResponse": True, "responseRanges": [returning]}
    end = b"]," + encode(rest)[1:] if returning else b"]}"
    return b'{"requests":[' + b",".join(requests) + end


def size_of(requests: Sequence[bytes]) -> int:
    """The size of a batch of these requests, without building it."""
    return len(batch_body([])) + sum(map(len, requests)) + len(requests)


def in_parts(
    rows: Sequence[Row], request: Callable[[int, Sequence[Row]], Json], limit: int, offset: int = 0
) -> Iterator[bytes]:
    """Encode `request(offset, some rows)` for few slices of the rows, each within the limit."""
    body = encode(request(offset, rows))
    if len(body) <= limit or len(rows) == 1:
        yield body
        return
    # Rows differ in length, so aim a little below the limit.
    step = ceil(len(rows) / ceil(len(body) / (0.95 * limit)))
    del body
    for start in range(0, len(rows), step):
        yield from in_parts(rows[start : start + step], request, limit, offset + start)


def packed(requests: Iterable[bytes], limit: int) -> Iterator[list[bytes]]:
    """Group the requests, in order, into batches within the limit."""
    batch: list[bytes] = []
    size = size_of([])
    for request in requests:
        if size + len(request) + 1 > limit and batch:
            yield batch
            batch, size = [], size_of([])
        batch.append(request)
        size += len(request) + 1
    if batch:
        yield batch
