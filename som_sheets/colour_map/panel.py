"""The panel beside the map: how ordered it is, and its last step as a picture."""

from dataclasses import replace

import numpy as np

from sheets_adapter import Box, Line, Picture, Style, cell_name, hex_code
from som_sheets.colour_map.geometry import PANEL_WIDTH, Geometry
from som_sheets.colour_map.scene import LEAST_PULL, Scene, Update
from som_sheets.colour_map.styles import BLUE, CENTRED, HEADING, INK, NOTE, PALE, Texts, text_box
from som_sheets.drawing.colours import WHITE, inks, pack, unpack
from som_sheets.text import counted

_FIGURE_WIDTH, _SWATCH_WIDTH, _LABEL_WIDTH, _EXAMPLE_WIDTH = 152, 128, 56, 48
_EXAMPLES = (PANEL_WIDTH - _LABEL_WIDTH) // _EXAMPLE_WIDTH
# From the top: each line's least height, and the height that it takes where the rows allow.
_LINES = {
    "order": (40, 48),
    "fit": (40, 48),
    "heading": (18, 36),
    "swatches": (32, 52),
    "summary": (28, 44),
    "places": (26, 32),
    "before": (18, 36),
    "after": (18, 36),
    "pulls": (16, 26),
    "legend": (40, 56),
}
_ORDER = (
    "Topographic error: how often a random colour’s two closest cells are not neighbours{}. "
    "Near 1 is a jumble, and 0 is fully ordered."
)
_SHAPES_WITH_DIAGONALS = ("rectangular", "torus", "block")
_FIT = (
    "Quantization error: how far a random colour is from its closest cell. It often rises, as "
    "ordering pulls the scattered colours together."
)
_LEGEND = (
    "On the map, a double border marks the winner. After a Step, dashes mark the cells pulled at "
    "least half as hard{}. To teach the map a colour, type it into A3 or into the map, as #ff8800 "
    "or as orange."
)
_BEFORE_ANY_STEP = (
    "A random colour, the sample, is drawn. The closest cell wins, and it and its neighbours move "
    "toward it. Choose SOM ▸ Step for one, or Train for many."
)


class SidePanel:
    def __init__(self, geometry: Geometry) -> None:
        self._geometry = geometry
        self._lines, row = {}, geometry.map.row
        for name, heights in _LINES.items():
            self._lines[name] = row, geometry.rows_for(*heights)
            row += geometry.rows_for(*heights)
        self._status = geometry.in_panel(0)
        self._figures = [self._box(line, 0, _FIGURE_WIDTH) for line in ("order", "fit")]
        self._swatches = self._across("swatches", _SWATCH_WIDTH)
        self._examples = {
            line: self._across(line, _EXAMPLE_WIDTH)
            for line in ("places", "before", "after", "pulls")
        }

    def _box(self, line: str, left: int = 0, width: int | None = None) -> Box:
        return self._geometry.in_panel(*self._lines[line], left, width or PANEL_WIDTH - left)

    def _across(self, line: str, width: int) -> list[Box]:
        return [self._box(line, left, width) for left in range(_LABEL_WIDTH, PANEL_WIDTH, width)]

    def captions(self) -> dict[Box, tuple[str, Style]]:
        dots = ", and dots those pulled less" if self._geometry.has_room_for_dots else ""
        diagonals = " (diagonals count)" * (self._geometry.shape.name in _SHAPES_WITH_DIAGONALS)
        labels = {
            "swatches": "Colours",
            "places": "Cell and distance",
            "before": "Before",
            "after": "After",
            "pulls": "Pull",
        }
        return {
            self._geometry.in_panel(1): ("How ordered is the map?", HEADING),
            self._box("order", _FIGURE_WIDTH): (_ORDER.format(diagonals), replace(NOTE, ink=INK)),
            self._box("fit", _FIGURE_WIDTH): (_FIT, NOTE),
            **{self._box(line, 0, _LABEL_WIDTH): (text, NOTE) for line, text in labels.items()},
            self._box("legend"): (_LEGEND.format(dots), NOTE),
        }

    def prepare(self, picture: Picture) -> None:
        order, fit = self._figures
        text_box(picture, self._status, replace(NOTE, align="right"))
        text_box(picture, order, Style(ink=BLUE, size=15, bold=True, valign="middle"))
        text_box(picture, fit, Style(ink=INK, size=11, valign="middle"))
        text_box(picture, self._box("heading"), HEADING)
        text_box(picture, self._box("summary"), replace(NOTE, ink=INK))
        rows = {"swatches": self._swatches, **self._examples}
        for line, boxes in rows.items():
            whole = self._box(line, _LABEL_WIDTH)
            picture.merge(whole, every=boxes[0].columns)
            is_bold = line in ("swatches", "pulls")
            picture.style(whole, replace(CENTRED, size=9 if is_bold else 8, bold=is_bold))
            if line != "places":
                picture.border(whole, Line("solid_medium", WHITE), ("top", "innerVertical"))

    def show(self, picture: Picture, scene: Scene) -> Texts:
        state, update = scene.state, scene.update
        qualities = [quality for quality in (scene.quality_before, scene.quality) if quality]
        texts: dict[Box, str | None] = {
            self._status: f"{counted(state.steps, 'step')} · seed {state.seed} · "
            f"{state.recipe} recipe",
            self._figures[0]: " → ".join(f"{each.topographic_error:.3f}" for each in qualities),
            self._figures[1]: " → ".join(f"{each.quantization_error:.1f}" for each in qualities),
            self._box("heading"): "What happens in a step?",
            self._box("summary"): _BEFORE_ANY_STEP,
        }
        names = "Sample", "Winner before", "Winner after"
        texts |= dict(zip(self._swatches, names, strict=True))
        texts |= {box: None for boxes in self._examples.values() for box in boxes}
        for line in "swatches", "before", "after", "pulls":
            picture.style(self._box(line, _LABEL_WIDTH), Style(fill=PALE, ink=NOTE.ink))
        if update:
            texts |= self._winner(picture, update) | self._neighbours(picture, update)
        return {(box.row, box.column): text for box, text in texts.items()}

    def _name(self, unit: int) -> str:
        return cell_name(*self._geometry.layout.unit_box(unit, self._geometry.map)[:2])

    def _winner(self, picture: Picture, update: Update) -> dict[Box, str]:
        step, name = update.step, self._name(update.step.winner)
        before, after = (int(each.colours[step.winner]) for each in (update.before, update.after))
        left = np.linalg.norm(update.after.weights[step.winner] - unpack(step.sample))
        texts = {
            self._box("heading"): f"What happened in step {update.after.steps:,}?",
            self._box("summary"): f"{name} was closest to the sample, {step.distance:.1f} away in "
            f"RGB, so it won. It moved {update.pulls[step.winner]:.0%} of the way, and is now "
            f"{left:.1f} away. The recipe sets how the pull fades with distance and time.",
        }
        swatches = {"Sample": step.sample, f"{name} before": before, f"{name} after": after}
        for box, (label, colour) in zip(self._swatches, swatches.items(), strict=True):
            texts[box] = f"{label}\n{hex_code(colour)}"
            _paint(picture, box, colour)
        return texts

    def _neighbours(self, picture: Picture, update: Update) -> dict[Box, str]:
        texts = {}
        before, after = update.before.colours, update.after.colours
        for index, unit in enumerate(_examples(update)):
            place, old, new, share = (boxes[index] for boxes in self._examples.values())
            distance, pull = np.sqrt(update.squared_distances[unit]), update.pulls[unit]
            cells = round(distance, 1 if distance < 10 else 0)
            away = f"{cells:g} cell{'s' * int(cells != 1)}" if index else "winner"
            texts[place] = f"{self._name(unit)}\n{away}"
            texts[share] = f"{pull:.0%}" if pull >= LEAST_PULL or pull == 0 else "<1%"
            _paint(picture, old, int(before[unit]))
            _paint(picture, new, int(after[unit]))
            _paint(picture, share, int(pack(unpack(PALE) + pull * (unpack(BLUE) - unpack(PALE)))))
        return texts


def _examples(update: Update) -> list[int]:
    """The winner and a unit at each of a few distances, out to where the pull ends."""
    distances, units = np.unique(np.sqrt(update.squared_distances).round(1), return_index=True)
    reached = int((update.pulls[units] >= LEAST_PULL).sum())
    count = min(len(units), max(reached + 1, _EXAMPLES))
    chosen = np.arange(1, count)
    if count > _EXAMPLES:
        evenly = np.linspace(distances[1], distances[count - 1], _EXAMPLES - 1)
        chosen = np.unique(np.abs(distances[:, None] - evenly).argmin(axis=0))
    return [update.step.winner, *units[chosen].tolist()]


def _paint(picture: Picture, box: Box, colour: int) -> None:
    picture.style(box, Style(fill=colour, ink=inks([colour])[0] or 0x000000))
