"""Initialize: random colours on the active map's tab, or on a new one."""

from sheets_adapter import Spreadsheet, Tab
from som_sheets.colour_map.edits import cell_names, colour_in, parse_colour
from som_sheets.colour_map.geometry import Geometry
from som_sheets.colour_map.reply import reply_for
from som_sheets.colour_map.scene import Scene
from som_sheets.colour_map.schemas import ColourMapReply, InitializeRequest
from som_sheets.colour_map.state import ColourMap
from som_sheets.colour_map.tab import MAP_KIND, MapTab, publish_map
from som_sheets.errors import RefusalError
from som_sheets.jobs.run import Run
from som_sheets.shapes import MapShape
from som_sheets.text import counted


def perform(run: Run, request: InitializeRequest) -> ColourMapReply:
    state = ColourMap.random(request)

    run.begin("reading")
    run.sheet.read_tabs()
    active, old, notices = run.named_tab(request), None, []
    if active and active.kind == MAP_KIND:
        old, reason = _restartable(run.sheet, active)
        if not old:
            notices.append(f"{active.title} was left as it is, because {reason}.")
    if old and old.state.shape != state.shape:
        _change_shape(old, state.shape)

    run.begin("drawing")
    scene = Scene(state, stages=[state.colours])

    run.begin("writing")
    message = f"Filled the {state.shape} with random colours, seed {state.seed}."
    if old:
        if old.state.steps:
            trained = f"of seed {old.state.seed}, trained for {counted(old.state.steps, 'step')}"
            if old.state.matches(request):
                message += f" It replaces the map {trained}."
            else:
                notices.append(f"The {old.state.shape} {trained}, is kept in {_copy(old).title}.")
        old.save(scene)
        notices += old.notices()
    tab, view = (old.tab, old.view) if old else publish_map(run.sheet, scene)
    return reply_for(f"{message} Now choose Train.", tab, view, scene, notices)


def _copy(old: MapTab) -> Tab:
    """On a new tab, with the colours typed into it, so that it can go on from there."""
    cells, changed = Geometry(old.state.shape).unit_cells(), old.edits.changed
    typed = {unit: colour_in(changed[at].value) for unit, at in enumerate(cells) if at in changed}
    colours = {unit: colour for unit, colour in typed.items() if colour is not None}
    return publish_map(old.sheet, Scene(old.state.recoloured(colours)))[0]


def _restartable(sheet: Spreadsheet, tab: Tab) -> tuple[MapTab | None, str]:
    """The map, or else the reason why starting again on its tab could erase the user's work."""
    try:
        old = MapTab(sheet, tab)
    except RefusalError:
        return None, "its saved state cannot be read"
    edits = old.edits
    if edits.moved_caption():
        return None, "rows or columns have been inserted or deleted there"
    in_map = edits.typed - old.remarks
    at_risk = {
        cell
        for cell in in_map
        if not isinstance(text := edits.changed[cell].value, str) or parse_colour(text) is None
    }
    if at_risk := at_risk | old.typed_over():
        return None, f"of what you typed into {cell_names(at_risk)}"
    return old, ""


def _change_shape(old: MapTab, shape: MapShape) -> None:
    old.lay_out(shape)
    new = old.view.geometry
    notes = old.edits.notes if new.layout.span > 1 else set()  # Merging cells would lose them.
    if covered := {cell for cell in old.taken | notes if new.map.holds(*cell)}:
        raise RefusalError(
            "cell_in_the_way",
            f"A map of this shape and size would cover what you put in {cell_names(covered)}. "
            "Move that, or choose Initialize on another tab to get a new one.",
        )
