"""Words in cells and headers."""

import unicodedata


def fold(text: str) -> str:
    """The form in which texts are compared: case, width and spacing are set aside."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
