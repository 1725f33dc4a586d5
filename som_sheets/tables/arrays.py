"""The types of arrays and cells."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]
Value = str | float | int | bool  # of a cell; "" for an empty one
