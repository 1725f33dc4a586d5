"""Initialize: random colours on the active map's tab, or on a new one."""

import secrets

from sheets_adapter import Box, NewTab, Picture, Spreadsheet, Tab, cell_name, publish
from som_sheets.colour_map.schemas import ColourMapReply, InitializeRequest
from som_sheets.colour_map.state import ColourMap
from som_sheets.colour_map.tab import MAP_KIND, MapTab, reply_for, state_tab
from som_sheets.colour_map.typed import count_non_colours
from som_sheets.colour_map.view import ColourMapView
from som_sheets.errors import RefusalError
from som_sheets.jobs.run import Run
from som_sheets.shapes import MapShape

_SIDE = 11
_TYPOS = 3  # More cells than this that hold no colour are something pasted, not mistyped.


def perform(run: Run, request: InitializeRequest) -> ColourMapReply:
    shape = MapShape.chosen(request, _SIDE, _SIDE)
    view = ColourMapView(shape)

    run.begin("reading")
    run.sheet.read_tabs()
    active, old, notices = run.named_tab(request), None, []
    if active and active.kind == MAP_KIND:
        old = _restartable(run.sheet, active)
        if not old:
            notices.append(
                f"{active.title} has changed too much to tell its own cells from yours, so it "
                "was left as it is."
            )

    run.begin("drawing")
    seed = secrets.randbelow(1_000_000) if request.seed is None else request.seed
    state = ColourMap.random(shape, request.recipe, seed)
    quality = state.quality()
    picture = Picture()
    if old:
        _refuse_to_cover(old, view)
        old.view.erase(picture)
    view.prepare(picture)
    view.show(picture, state, quality)
    view.show_stages(picture, [state.colours])

    run.begin("writing")
    if old:
        old.save(picture, state)
        tab = old.tab
    else:
        tab, _ = publish(run.sheet, "Colour map", [NewTab(MAP_KIND, picture), state_tab(state)])
    message = f"Filled the {shape} with random colours, seed {seed}. Now choose Train."
    return reply_for(message, tab, view, state, quality, notices)


def _restartable(sheet: Spreadsheet, tab: Tab) -> MapTab | None:
    """None where the cells that were ours may now hold the user's work."""
    try:
        old = MapTab.read(sheet, tab)
    except RefusalError:
        return None
    return None if old.lost_captions() or count_non_colours(old.entries, old.view) > _TYPOS else old


def _refuse_to_cover(old: MapTab, new: ColourMapView) -> None:
    def within(boxes: list[Box], cell: tuple[int, int]) -> bool:
        return any(box.holds(*cell) for box in boxes)

    for cell in old.entries:
        if within(old.view.written, cell):
            continue
        if within(new.written, cell) or (
            within(new.stages, cell) and not within(old.view.stages, cell)
        ):
            raise RefusalError(
                "cell_in_the_way",
                f"A map of this size would cover cell {cell_name(*cell)}, which is yours. Move "
                "what it holds, or choose Initialize on another tab to get a new one.",
            )
