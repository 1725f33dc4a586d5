"""The Apps Script files, as package data: the demo runs them and users copy them to Google."""

from pathlib import Path

FOLDER = Path(__file__).parent


def files() -> list[Path]:
    return sorted(file for file in FOLDER.iterdir() if file.suffix in (".js", ".html", ".json"))
