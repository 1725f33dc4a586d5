"""The page's data as one run of base64, in which no cell's text can be taken for markup."""

import base64
import json
import zlib
from typing import Any

import numpy as np

from som_core.arrays import Floats

Json = dict[str, Any]  # Its values may also be NumPy arrays, which become typed arrays.

_MOST_DECIMALS = 4


def packed(data: Json) -> str:
    """zlib of: the JSON's length in 4 bytes, the JSON, and the bytes of the arrays."""
    arrays = bytearray()

    def refer(array: Any) -> Json:
        start = len(arrays)
        arrays.extend(array.astype(array.dtype.newbyteorder("<")).tobytes())
        return {"typed": array.dtype.name, "start": start, "end": len(arrays)}

    text = json.dumps(data, default=refer, allow_nan=False, separators=(",", ":")).encode()
    whole = len(text).to_bytes(4, "little") + text + arrays
    return base64.b64encode(zlib.compress(whole, 1)).decode()


def narrow(whole_numbers: Any) -> Any:
    """In the smallest signed type that holds them, and one number below them."""
    size = int(np.abs(whole_numbers).max(initial=0))
    return np.asarray(whole_numbers).astype(np.min_scalar_type(-size - 2))


def exact(values: Floats) -> Json:
    """Without loss: as small integers over a power of ten where that is exact."""
    is_blank = np.isnan(values)
    known = np.where(is_blank, 0, values)
    size = float(np.abs(known).max(initial=0))
    for divisor in (10**decimals for decimals in range(_MOST_DECIMALS + 1)):
        if size * divisor > 2**31 - 3:
            break
        scaled = np.rint(known * divisor)
        if (scaled / divisor == known).all():
            stored = narrow(scaled)
            stored[is_blank] = blank = int(np.iinfo(stored.dtype).min)
            return {"stored": stored, "divisor": divisor, "blank": blank}
    return {"stored": values, "divisor": 1, "blank": None}
