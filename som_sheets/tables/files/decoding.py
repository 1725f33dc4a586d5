"""Bytes to text."""

import re

import chardet

from som_sheets.errors import RefusalError

# A byte above 127 that is not part of a word is a sign such as £, and tells no language.
_LONE_BYTE = re.compile(rb"[\x80-\xff](?<![A-Za-z\x80-\xff].)(?![a-z\x80-\xff])", re.DOTALL)


def decode(data: bytes, encoding: str | None, notices: list[str]) -> str:
    if encoding is None:
        encoding = chardet.detect(
            _LONE_BYTE.sub(b" ", data),
            encoding_era=chardet.EncodingEra.MODERN_WEB,
            max_bytes=len(data) + 1,
            prefer_superset=True,
            compat_names=False,
        )["encoding"]
        if encoding is None:
            raise RefusalError(
                "not_a_table",
                "The file holds binary data or control characters. Save the table as CSV or xlsx "
                "or, if it is text, name its encoding with --encoding.",
            )
        if not encoding.startswith("utf") and not data.isascii():
            notices.append(
                f"The file was read as {encoding}. If letters or signs look wrong, name its "
                "encoding with --encoding."
            )
    try:
        text = data.decode(encoding)
    except LookupError:
        message = f"--encoding {encoding} is not known. Try utf-8, cp1252 or utf-16."
        raise RefusalError("bad_option", message) from None
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        raise RefusalError(
            "wrong_encoding",
            f"Line {line:,} is not {encoding} text. Name the file's encoding with --encoding, or "
            "save it as UTF-8.",
        ) from None
    # A byte order mark, padding NULs and the end mark of DOS belong to no cell.
    return text.removeprefix("\ufeff").replace("\0", "").removesuffix("\x1a")
