"""The look that the parts of the colour map's tab share."""

from sheets_adapter import Box, Picture, Style, Value
from som_sheets.colour_map.geometry import Cell
from som_sheets.drawing.colours import MUTED

Texts = dict[Cell, Value]  # None clears a cell

INK, BLUE, PALE = 0x202124, 0x1A73E8, 0xF6F7F8
HEADING = Style(ink=INK, size=10, bold=True, align="left", valign="bottom")
NOTE = Style(ink=MUTED, size=8, align="left", valign="middle", wrap="wrap")
CENTRED = Style(ink=MUTED, size=8, align="center", valign="middle", wrap="wrap")


def text_box(picture: Picture, box: Box, style: Style) -> None:
    if box.rows * box.columns > 1:
        picture.merge(box)
    picture.style(box, style)
