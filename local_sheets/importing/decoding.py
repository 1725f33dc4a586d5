"""Bytes to text."""

from local_sheets.importing.errors import FileError


def decode(data: bytes, encoding: str | None, notices: list[str]) -> str:
    if encoding is None:
        encoding = _detect(data)
        if not encoding.startswith("utf") and not data.isascii():
            notices.append(
                f"The file was read as {encoding}. If letters or signs look wrong, name its "
                "encoding with --encoding."
            )
    try:
        text = data.decode(encoding)
    except LookupError:
        raise FileError(
            "bad_option", f"--encoding {encoding} is not known. Try utf-8, cp1252 or utf-16."
        ) from None
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        raise FileError(
            "wrong_encoding",
            f"Line {line:,} is not {encoding} text. Name the file's encoding with --encoding, or "
            "save it as UTF-8.",
        ) from None
    # A byte order mark, padding NULs and the end mark of DOS belong to no cell.
    return text.removeprefix("\ufeff").replace("\0", "").removesuffix("\x1a")


def _detect(data: bytes) -> str:
    import chardet

    encoding = chardet.detect(
        data,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(data),
        prefer_superset=True,
        compat_names=False,
    )["encoding"]
    if encoding is None:
        raise FileError(
            "not_a_table",
            "The file holds binary data or control characters. Save the table as CSV or xlsx or, "
            "if it is text, name its encoding with --encoding.",
        )
    return encoding
