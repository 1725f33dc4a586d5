"""Simpler number patterns for those that come from a file and are outside the subset."""

import re
from collections.abc import Iterator

from local_sheets.cells import NumberFormat

_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|AM/PM|A/P|E[-+]|.', re.IGNORECASE | re.DOTALL)
_ELAPSED = re.compile(r"\[[hms]+\]", re.IGNORECASE)


def stand_ins(number: NumberFormat) -> Iterator[NumberFormat]:
    """From the closest to the plainest. None shows a different quantity, only another form."""
    tokens = _TOKEN.findall(number.pattern)
    if any(map(_ELAPSED.fullmatch, tokens)):
        yield NumberFormat("TIME", "[h]:mm:ss")
    elif number.type in ("DATE", "TIME", "DATE_TIME"):
        # The letters of other calendars (b, e, g) stay fields, so such a pattern is refused.
        pattern = "".join(_simplified(token, "ymdhsbeg.0;@") for token in tokens).partition(";")[0]
        yield number._replace(pattern=re.sub(r'(?i)(?<=s)\.0+|(" ")+$', "", pattern))
        yield NumberFormat(number.type)
    elif not re.search(r"\[[<>=]|[0#?]\s*/\s*[\d#?]|(?i:general)", number.pattern):
        # Conditions and fractions have no simpler form.
        pattern = "".join(_simplified(token, "0#?.,%;@") for token in tokens)
        sections = pattern.replace("?", "#").split(";")[:3]
        for count in (3, 2, 1):
            yield number._replace(pattern=";".join(sections[:count]))
    if number.type == "PERCENT":
        yield NumberFormat("PERCENT")


def _simplified(token: str, fields: str) -> str:
    """Padding, colours and AM/PM go, and all that is literal is put in quotes."""
    if token.lower() in fields or token[0] == '"':
        return token
    if token.upper() in ("E+", "E-"):
        return "E+"
    if token[0] in "_*" or token.upper() in ("AM/PM", "A/P"):
        return ""
    if token[0] == "[":
        token = token[2:-1].partition("-")[0] if token[1:2] == "$" else ""  # a currency's sign
    literal = (token[1:] if token[:1] == "\\" else token).replace('"', "")
    return literal and f'"{literal}"'
