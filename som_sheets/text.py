"""Counts, lists and users' words inside our sentences."""

from collections.abc import Iterable


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(items: Iterable[str], most: int = 5) -> str:
    words = list(items)
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def short(name: str) -> str:
    return name if len(name) <= 40 else name[:39].rstrip() + "…"


def number_text(number: float) -> str:
    return f"{number:.15g}"
