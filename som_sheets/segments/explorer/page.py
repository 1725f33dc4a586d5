"""The parts in `static/` and a result's data, as one document that needs no network."""

import os
from functools import cache
from html import escape
from pathlib import Path

from som_sheets.output import replacing
from som_sheets.segments.explorer.data import page_data
from som_sheets.segments.explorer.packing import Json, packed
from som_sheets.segments.model import Model
from som_sheets.segments.result import Analysis

_STATIC = Path(__file__).with_name("static")
_STYLES = ("page", "segments", "map", "details", "rows")
# They share one scope, in this order.
_SCRIPTS = (
    *("elements", "formats", "data", "state", "figures", "similar"),
    *("colours", "edits", "steps"),
    *("shapes", "colourings", "painting", "layout", "map", "pointing", "planes"),
    *("segments", "tracks", "details", "customer", "search", "rows", "csv", "saving", "main"),
)
# Of data before compression. A reply must pass through Apps Script, and a notebook keeps its pages.
_FILE_BYTES, _SERVED_BYTES, _NOTEBOOK_BYTES = 48_000_000, 12_000_000, 2_000_000


def save_page(path: str | os.PathLike[str], analysis: Analysis, model: Model) -> None:
    page = _document(page_data(analysis, model, _FILE_BYTES))
    with replacing(path) as file:
        file.write(page.encode())


def served_page(analysis: Analysis, model: Model, result_name: str) -> str:
    data = page_data(analysis, model, _SERVED_BYTES, for_csv=False)
    return _document(data | {"resultName": result_name})


def notebook_frame(analysis: Analysis, model: Model, sentences: list[str]) -> str:
    """The sandbox keeps the page and the notebook from each other."""
    page = _document(page_data(analysis, model, _NOTEBOOK_BYTES))
    return (
        f"<p>{escape(' '.join(sentences))}</p>"
        '<iframe title="Explorer" sandbox="allow-scripts allow-downloads" '
        'style="width: 100%; height: 640px; border: 1px solid #dadce0; border-radius: 8px" '
        f'srcdoc="{escape(page)}"></iframe>'
    )


def _document(data: Json) -> str:
    return _template().replace("{{data}}", packed(data))


@cache
def _template() -> str:
    def joined(suffix: str, *names: str) -> str:
        return "\n".join((_STATIC / f"{name}.{suffix}").read_text("utf-8") for name in names)

    page = joined("html", "page").replace("{{styles}}", joined("css", *_STYLES))
    return page.replace("{{scripts}}", joined("js", *_SCRIPTS))
