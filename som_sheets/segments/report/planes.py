"""Component planes: the map coloured by one column, or by one level of a category."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil, floor, sqrt
from typing import NamedTuple

import numpy as np

from som_core.arrays import Floats
from som_sheets.segments.report.columns import driving, ranked, ranked_levels, with_level
from som_sheets.segments.report.figures import Digits
from som_sheets.segments.report.page import Page
from som_sheets.segments.report.painting import AXIS_WIDTH, Shading
from som_sheets.segments.report.scales import AMOUNTS, CLASSES, OUTCOMES, ColourScale, Ramp
from som_sheets.segments.report.tiles import Tiles
from som_sheets.segments.result import Amounts, Analysis, Outcome, Shares, Summary
from som_sheets.text import Font, short

_MOST_PANELS, _MOST_COST = 72, 10_000  # in painted cells, so that any result fits two batches
_MOST_OVERLAY_PANELS, _MOST_OVERLAY_COST = 36, 6000
_CONTOUR_BUDGET = 1200  # planes × the side of the map × the steps between shades
_FEWEST_ON_SCALE = 0.01  # as a share of a cell's rows
_SWATCH_WIDTH = 8
KEY_FONT = Font(8)


class Panel(NamedTuple):
    title: str
    shading: Shading
    key: str  # what its colours run from and to
    has_ramp: bool = True


class Chosen(NamedTuple):
    panels: list[Panel]
    left_out: int  # columns without a panel
    is_whole: bool  # Every level of the other columns has one.


def draw_key(page: Page, row: int, left: int, end: int, panel: Panel) -> None:
    """The ramp's colours, and its range beside them."""
    each = ceil(_SWATCH_WIDTH / page.widths[left])
    fills = np.repeat(panel.shading.colours, each).tolist() if panel.has_ramp else []
    if len(fills) >= end - left:  # The map is too narrow to hold them.
        fills = []
    text = KEY_FONT.fit(panel.key, page.pixels(left + len(fills), end) + AXIS_WIDTH)
    page.picture.block(row, left, [[*[None] * len(fills), text]], fills=[[*fills, None]])


def column_panels(analysis: Analysis, tiles: Tiles) -> Chosen:
    """The drivers, then the most telling columns, with similar ones side by side."""
    drivers = driving(analysis)
    candidates = [at for at in ranked(analysis) if at in drivers or at in analysis.plane_order]
    summaries = [analysis.planes[at] for at in candidates]
    found, is_whole = _within_budget(summaries, tiles, len(drivers), _MOST_PANELS, _MOST_COST)
    by_plane = dict(zip(candidates, found, strict=False))
    order = dict.fromkeys([*drivers, *analysis.plane_order])
    panels = [panel for at in order for panel in by_plane.get(at, ())]
    return Chosen(panels, len(analysis.planes) - len(found), is_whole)


def overlay_panels(analysis: Analysis, tiles: Tiles) -> Chosen:
    summaries = [overlay.summary for overlay in analysis.overlays]
    found, is_whole = _within_budget(summaries, tiles, 1, _MOST_OVERLAY_PANELS, _MOST_OVERLAY_COST)
    return Chosen([panel for own in found for panel in own], len(summaries) - len(found), is_whole)


def _within_budget(
    summaries: Sequence[Summary], tiles: Tiles, needed: int, most: int, budget: float
) -> tuple[list[list[Panel]], bool]:
    """A panel for each of the first columns, and then more levels while there is room."""
    found: list[dict[int, Panel]] = []
    rests = []
    # Each step between two shades costs a staircase of boxes, so many large planes get fewer.
    count = min(most, sum(summary.per_unit[0].size for summary in summaries))
    shades = int(np.clip(1 + _CONTOUR_BUDGET / count / sqrt(len(tiles.hits)), 3, CLASSES))
    seen: set[tuple[str, bytes]] = set()

    def take(own: dict[int, Panel], place: int, panel: Panel) -> None:
        nonlocal most, budget
        own[place], most, budget = panel, most - 1, budget - panel.shading.cost

    for summary in summaries:
        if len(found) >= needed and min(most, budget) <= 0:
            break
        rests.append(_panels(summary, tiles, shades, seen))
        found.append({})
        take(found[-1], *next(rests[-1]))
    is_whole = True
    for own, rest in zip(found, rests, strict=True):
        for place, panel in rest:
            if not (is_whole := is_whole and min(most, budget) > 0):
                break
            take(own, place, panel)
    return [[own[place] for place in sorted(own)] for own in found], is_whole


def _panels(
    summary: Summary, tiles: Tiles, shades: int, seen: set[tuple[str, bytes]]
) -> Iterator[tuple[int, Panel]]:
    """The most telling first, each with its place in the column's own order.

    A level that many columns share, such as "No internet service", gives way once it is `seen`.
    """
    if isinstance(summary, Amounts):
        title = with_level(summary.name, summary.level)
        shades = min(shades + (summary.kind != "rate"), CLASSES)
        yield 0, _ramp_panel(title, summary.per_unit, tiles, summary.kind, shades, summary.logged)
        return
    if summary.ordered:
        yield -1, _mean_answer(summary, tiles)
    keys = [
        (name, shares.round(3).tobytes())
        for name, shares in zip(summary.levels, summary.per_unit.T, strict=True)
    ]
    levels = ranked_levels(summary)
    levels = [level for level in levels if keys[level] not in seen] or levels[:1]
    seen.update(keys)
    for level in levels:
        title = with_level(summary.name, summary.levels[level])
        yield level, _ramp_panel(title, summary.per_unit[:, level], tiles, "rate", shades)


def outcome_panel(outcome: Outcome, tiles: Tiles) -> Panel:
    title = with_level(outcome.name, outcome.level)
    return _ramp_panel(title, outcome.per_unit, tiles, outcome.kind, CLASSES, ramp=OUTCOMES)


def _ramp_panel(
    title: str,
    per_unit: Floats,
    tiles: Tiles,
    kind: str,
    shades: int,
    logged: bool = False,
    ramp: Ramp = AMOUNTS,
) -> Panel:
    values = tiles.mean(per_unit)
    scale = _rate_scale(values, ramp) if kind == "rate" else ColourScale.over(values, ramp, logged)
    scale = replace(scale, count=shades)
    key = scale.range_in(Digits.suiting([scale.low, scale.high], kind).text)
    return Panel(title, Shading.of(tiles, scale.classes(values), scale.colours), key)


def _rate_scale(rates: Floats, ramp: Ramp) -> ColourScale:
    """From and to round percentages."""
    known = rates[~np.isnan(rates)].clip(0, 1)
    low, high = (known.min(), known.max()) if len(known) else (0, 0)
    steps = 10 if high - low > 0.1 else 50
    return ColourScale(ramp, floor(low * steps) / steps, ceil(high * steps) / steps)


def _mean_answer(summary: Shares, tiles: Tiles) -> Panel:
    """The mean rank of the answers that lie on the scale."""
    shares = np.column_stack([tiles.mean(level) for level in summary.per_unit.T[: summary.ordered]])
    on_scale = shares.sum(axis=1)
    known = on_scale > _FEWEST_ON_SCALE
    ranks = shares @ np.arange(summary.ordered) / np.where(known, on_scale, np.nan)
    spanned = ranks[known].round(2) if known.any() else np.zeros(1)
    scale = ColourScale(AMOUNTS, floor(spanned.min()), ceil(spanned.max()))
    key = scale.range_in(lambda rank: short(summary.levels[int(rank)], 18))
    shading = Shading.of(tiles, scale.classes(ranks), scale.colours)
    return Panel(with_level(summary.name, "the average answer"), shading, key)
