import json
from pathlib import Path

import numpy as np

REFERENCE = Path(__file__).parent
CLASSIC = json.loads((REFERENCE / "classic.json").read_text())


def levels(codes):
    """Hex codes with spaces between them -> (n, 3)."""
    return np.array([list(bytes.fromhex(code[1:])) for code in codes.split()])
