"""What HtmlService is reported to do to a page: it sees comments inside template literals."""

import re

_SCRIPT = re.compile(r"(?<=<script>).*?(?=</script>)", re.DOTALL)
_COMMENT = r"//[^\n]*|/\*.*?\*/"
_STRING = r"""'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*\""""
_TOKEN = re.compile(rf"{_COMMENT}|{_STRING}|(?P<template>`(?:\\.|[^`\\])*`)", re.DOTALL)


def as_served(html: str) -> str:
    return _SCRIPT.sub(lambda script: _TOKEN.sub(_cut, script[0]), html)


def _cut(token: re.Match[str]) -> str:
    return re.sub(_COMMENT, "", token[0], flags=re.DOTALL) if token["template"] else token[0]
