"""Colours as 0xRRGGBB integers, and Google's spelling of them."""

from collections.abc import Mapping
from math import ceil

Colour = int

# Google appears to floor a channel to 8 bits, so k/255 is rounded up. Three decimals are the
# fewest that reach all 256 levels, and they are exact whether the server floors or rounds.
_FRACTIONS = [ceil(level * 1000 / 255) / 1000 for level in range(255)] + [1]
_REDS, _GREENS, _BLUES = (
    ["", *(f'"{name}":{fraction},' for fraction in _FRACTIONS[1:])]
    for name in ("red", "green", "blue")
)


def hex_code(colour: Colour) -> str:
    return f"#{colour:06x}"


def to_google(colour: Colour) -> dict[str, float]:
    """Zero channels are left out: they are the default, and bytes count."""
    channels = {}
    if red := colour >> 16:
        channels["red"] = _FRACTIONS[red]
    if green := colour >> 8 & 255:
        channels["green"] = _FRACTIONS[green]
    if blue := colour & 255:
        channels["blue"] = _FRACTIONS[blue]
    return channels


def to_google_json(colour: Colour) -> str:
    """`to_google` without its braces, already encoded: several times as fast for many cells."""
    return f"{_REDS[colour >> 16]}{_GREENS[colour >> 8 & 255]}{_BLUES[colour & 255]}"[:-1]


def from_google(channels: Mapping[str, float]) -> Colour:
    levels = bytes(round(channels.get(name, 0) * 255) for name in ("red", "green", "blue"))
    return int.from_bytes(levels)
