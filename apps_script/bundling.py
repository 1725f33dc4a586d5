"""Joins the sources into the two files that people install, and that the tests run."""

import json
import re
from pathlib import Path

FOLDER = Path(__file__).parent

_HEADING = "// SOM Sheets: self-organizing maps in this spreadsheet. To upgrade, replace this file."


def bundle(add_on_address: str | None = None) -> dict[str, str]:
    """The text of each file by its name. An add-on can reach the given address and no other."""
    manifest = json.loads(_text(FOLDER / "appsscript.json"))
    if add_on_address:
        manifest["urlFetchWhitelist"] = [f"{add_on_address}/"]
    installation = {"address": add_on_address or "", "isAddOn": bool(add_on_address)}
    parts = [f"{_HEADING}\nconst INSTALLATION = {json.dumps(installation)};\n"]
    parts += map(_text, _sources(".js"))
    pages = (f"{path.stem}: {_template_literal(_text(path))},\n" for path in _sources(".html"))
    parts.append("const PAGES = {\n" + "\n".join(pages) + "};\n")
    return {"Code.gs": "\n".join(parts), "appsscript.json": json.dumps(manifest, indent=2) + "\n"}


def source_names() -> list[str]:
    return [path.name for path in _sources(".js") + _sources(".html")]


def _sources(suffix: str) -> list[Path]:
    return sorted(FOLDER.glob(f"*{suffix}"))


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def _template_literal(text: str) -> str:
    """It keeps the lines, so that people can read what they paste."""
    return "`" + re.sub(r"\\|`|\$(?=\{)", r"\\\g<0>", text) + "`"
