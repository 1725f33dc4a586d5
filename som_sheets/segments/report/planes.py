"""One small map for each column: the component planes, and the overlays."""

from dataclasses import replace
from math import ceil, floor

import numpy as np

from som_core.arrays import Floats
from som_sheets.segments.importance import MOST_PLANES, most_important
from som_sheets.segments.report.figures import Digits
from som_sheets.segments.report.findings import overlay_sentences
from som_sheets.segments.report.legends import Legend, Swatch
from som_sheets.segments.report.maps import pooling, segment_panel
from som_sheets.segments.report.page import BODY, CAPTION, Page, font_of
from som_sheets.segments.report.panels import Panel, PanelSize, draw_panels
from som_sheets.segments.report.scales import AMOUNTS, NO_ROWS, ColourScale, level_colours
from som_sheets.segments.report.tiles import Tiles
from som_sheets.segments.result import Amounts, Analysis, Shares, Summary
from som_sheets.text import listed, quoted, short

_MOST_OVERLAYS = 6
_PLANES_BYTES, _OVERLAYS_BYTES = 1_400_000, 600_000  # so that any report fits two batches
_CELL_BYTES, _BORDER_BYTES = 85, 120
_MOST_KEYED_ANSWERS = 7
_FEWEST_ON_SCALE = 0.01  # as a share of a cell's rows
_OTHER_LEVELS = 0xBDC1C6
_ONE_SIDED = 0.9  # A level that leads on this share of the map would paint it one colour.


def plane_tiles(analysis: Analysis) -> Tiles:
    return Tiles(analysis, across=50, down=50, count=1100)


def _plane_count(analysis: Analysis, tiles: Tiles) -> int:
    """With the map of segments that leads them, the planes fill whole bands."""
    panels = max(3, _PLANES_BYTES // _panel_bytes(tiles))
    if panels > len(analysis.planes):
        return min(len(analysis.planes), MOST_PLANES)
    return min(MOST_PLANES + 1, panels // 6 * 6 or 3) - 1


def _panel_bytes(tiles: Tiles) -> int:
    """Roughly what one map takes to send."""
    edges = sum(np.count_nonzero(np.diff(tiles.segment_at, axis=axis)) for axis in (0, 1))
    return int(len(tiles.hits) * tiles.span * _CELL_BYTES + edges * _BORDER_BYTES)


def plane_size(page: Page, analysis: Analysis, tiles: Tiles) -> PanelSize:
    panels = _plane_count(analysis, tiles) + 1
    per_band = 4 if panels in (2, 3, 4, 7, 8) else 5 if panels in (5, 9, 10, 13, 14, 15) else 6
    return replace(PanelSize.fitted(page, tiles, per_band, 240), is_small=True)


def draw_planes(page: Page, analysis: Analysis, tiles: Tiles) -> None:
    total = len(analysis.planes)
    chosen = set(most_important(analysis.importance, _plane_count(analysis, tiles)))
    page.section(
        "Column by column",
        "The same map, coloured by one column at a time. Columns with the same pattern go "
        "together, and stand side by side. Values are smoothed over neighbouring cells. "
        f"{pooling(tiles)}".strip(),
    )
    shown = [analysis.planes[index] for index in analysis.plane_order if index in chosen]
    panel_size = plane_size(page, analysis, tiles)
    key = replace(segment_panel(analysis, panel_size), caption="For comparison")
    draw_panels(page, panel_size, [key, *(_panel(summary, tiles) for summary in shown)])
    if len(shown) < total:
        page.rows(8)
        page.paragraph(
            f"These are the {len(shown)} of {total:,} columns that differ most between segments; "
            "all of them shaped the map. To see another, map the table again with that column as "
            "an overlay.",
            CAPTION,
        )


def draw_overlays(page: Page, analysis: Analysis, tiles: Tiles) -> None:
    count = min(_MOST_OVERLAYS, max(1, _OVERLAYS_BYTES // _panel_bytes(tiles)))
    shown, others = analysis.overlays[:count], analysis.overlays[count:]
    if not shown:
        return
    page.section(
        "Overlays",
        "These columns played no part in making the map, so a pattern here is one that the other "
        f"columns can explain. {pooling(tiles)}".strip(),
    )
    panel_size = PanelSize.fitted(page, tiles, 3, 380)
    free = draw_panels(page, panel_size, [_panel(each.summary, tiles) for each in shown])
    readings = [list(overlay_sentences(analysis, each, in_full=True)) for each in shown]
    aside = "\n\n".join(readings[0])
    height = font_of(BODY).height(aside, free.columns * page.column_pixels)
    if len(shown) == 1 and free.columns and height <= sum(panel_size.row_heights):
        page.write(free, aside, replace(BODY, valign="top"))
    else:
        page.rows(8)
        for sentences in readings:
            page.paragraph(" ".join(sentences), spacing=6)
    if others:
        names = listed([quoted(overlay.summary.name) for overlay in others])
        page.paragraph(
            f"There is no room to draw {names}. To see more overlays, map the table again and "
            "ignore those above.",
            CAPTION,
        )


def _panel(summary: Summary, tiles: Tiles) -> Panel:
    if isinstance(summary, Shares):
        return _mean_answer(summary, tiles) if summary.ordered else _majority(summary, tiles)
    values = tiles.mean(summary.per_unit)
    return _ramp(summary.name, _caption(summary), values, summary.kind, summary.logged)


def _caption(summary: Amounts) -> str:
    if summary.kind == "rate":
        return _share_of(summary.level) if summary.level else "Share of rows that have it"
    if summary.kind == "date":
        return "Darker is later"
    return "Darker is higher (log scale)" if summary.logged else "Darker is higher"


def _share_of(level: str) -> str:
    return f"Share of rows with {quoted(short(level, 40, keep_end=True))}"


def _ramp(title: str, caption: str, values: Floats, kind: str, logged: bool = False) -> Panel:
    scale = _rate_scale(values) if kind == "rate" else ColourScale.over(values, AMOUNTS, logged)
    bar = scale.bar(Digits.suiting(scale.ticks, kind).text)
    return Panel(title, caption, scale.fills(values), Legend(bar, _blanks(values)))


def _rate_scale(rates: Floats) -> ColourScale:
    """From and to round percentages."""
    known = rates[~np.isnan(rates)].clip(0, 1)
    low, high = (known.min(), known.max()) if len(known) else (0, 0)
    steps = 10 if high - low > 0.1 else 50
    return ColourScale(AMOUNTS, floor(low * steps) / steps, ceil(high * steps) / steps)


def _blanks(values: Floats) -> list[Swatch]:
    return [(NO_ROWS, "No rows with a value")] if np.isnan(values).any() else []


def _mean_answer(summary: Shares, tiles: Tiles) -> Panel:
    """The mean rank of the answers that lie on the scale."""
    shares = np.column_stack([tiles.mean(level) for level in summary.per_unit.T[: summary.ordered]])
    on_scale = shares.sum(axis=1)
    known = on_scale > _FEWEST_ON_SCALE
    ranks = shares @ np.arange(summary.ordered) / np.where(known, on_scale, np.nan)
    spanned = ranks[known].round(2) if known.any() else np.zeros(1)
    low, high = floor(spanned.min()), ceil(spanned.max())
    scale = ColourScale(AMOUNTS, low, high)
    keyed = np.linspace(low, high, min(high - low + 1, _MOST_KEYED_ANSWERS)).round()
    answers = [summary.levels[int(rank)] for rank in keyed]
    swatches = list(zip(scale.fills(keyed), answers, strict=True))
    if not known.all():
        swatches.append((NO_ROWS, "No answer on the scale"))
    return Panel(summary.name, "The average answer", scale.fills(ranks), Legend(swatches=swatches))


def _majority(summary: Shares, tiles: Tiles) -> Panel:
    shares = np.column_stack([tiles.mean(level) for level in summary.per_unit.T])
    known = ~np.isnan(shares[:, 0])
    leaders = np.nan_to_num(shares).argmax(axis=1)
    leads = np.bincount(leaders[known], minlength=len(summary.levels))
    if leads.max() >= _ONE_SIDED * known.sum():
        level = int(shares[known].std(axis=0).argmax()) if known.any() else 0
        return _ramp(summary.name, _share_of(summary.levels[level]), shares[:, level], "rate")
    palette = level_colours().tolist()
    commonest = np.argsort(-leads, kind="stable")[: min(len(palette), np.count_nonzero(leads))]
    colours = dict(zip(sorted(commonest.tolist()), palette, strict=False))
    swatches = [(colour, summary.levels[level]) for level, colour in colours.items()]
    if np.count_nonzero(leads) > len(colours):
        swatches.append((_OTHER_LEVELS, "Another value"))
    fills = [
        colours.get(level, _OTHER_LEVELS) if is_known else NO_ROWS
        for level, is_known in zip(leaders.tolist(), known, strict=True)
    ]
    legend = Legend(swatches=swatches + _blanks(shares))
    return Panel(summary.name, "The commonest value", fills, legend)
