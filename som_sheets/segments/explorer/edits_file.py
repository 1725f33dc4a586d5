"""The file in which a page outside a spreadsheet hands its edits to `revise`."""

import zlib

from som_sheets.segments.model import Model


def map_id(model: Model) -> str:
    """The same for a result and its revisions, whose units are the same."""
    return f"{zlib.crc32(model.codebook.astype('<f4').tobytes()):08x}"
