"""Where a Train or a Step starts: a saved map with the user's colours taken in, or a new map."""

from dataclasses import dataclass

from sheets_adapter import Spreadsheet, Tab, cell_name, hex_code
from som_sheets.colour_map.geometry import SAMPLE
from som_sheets.colour_map.reply import reply_for
from som_sheets.colour_map.scene import Scene
from som_sheets.colour_map.schemas import ColourMapReply, LearnRequest, MapOptions
from som_sheets.colour_map.state import ColourMap
from som_sheets.colour_map.tab import MAP_KIND, STATE_KIND, MapTab, publish_map
from som_sheets.drawing.colours import Colours
from som_sheets.errors import RefusalError
from som_sheets.jobs.run import Run
from som_sheets.text import counted, listed


@dataclass(frozen=True)
class Start:
    sheet: Spreadsheet
    map_tab: MapTab | None  # None for a new map
    state: ColourMap
    own_sample: int | None
    notices: list[str]

    @classmethod
    def read(cls, run: Run, request: LearnRequest) -> "Start":
        run.begin("reading")
        run.sheet.read_tabs()
        active = run.named_tab(request)
        tab = active if active and active.kind == MAP_KIND else _last_used(run.sheet)
        if tab is None:
            return cls._new(run.sheet, request, "This spreadsheet had no colour map.")
        map_tab, notices = MapTab(run.sheet, tab), []
        if request.map and not map_tab.state.matches(request.map):
            difference = f"The options describe another map than the one in {tab.title}."
            if request.if_different == "new":
                return cls._new(run.sheet, request, difference)
            notices.append(f"{difference} Choose Initialize to use them.")
        if active and active is not tab:
            notices.append(f"{active.title} is not a colour map, so {tab.title} was trained.")

        _refuse_if_shifted(map_tab)
        geometry = map_tab.view.geometry
        typed = map_tab.edits.typed_colours(geometry)
        own_sample = typed.pop(SAMPLE, None)
        if typed:
            named = listed(
                f"{hex_code(colour)} in {cell_name(*at)}" for at, colour in typed.items()
            )
            notices.append(f"It started from {counted(len(typed), 'colour')} of yours: {named}.")
        units = {unit: typed[at] for unit, at in enumerate(geometry.unit_cells()) if at in typed}
        state = map_tab.state.recoloured(units).model_copy(update=_changes(request))
        return cls(run.sheet, map_tab, state, own_sample, notices)

    @classmethod
    def _new(cls, sheet: Spreadsheet, request: LearnRequest, reason: str) -> "Start":
        state = ColourMap.random((request.map or MapOptions()).model_copy(update=_changes(request)))
        notice = f"{reason} A new {state.shape} was made first, with seed {state.seed}."
        return cls(sheet, None, state, None, [notice])

    def samples(self, count: int) -> Colours:
        samples = self.state.next_samples(count)
        if self.own_sample is not None:
            samples[0] = self.own_sample
        return samples

    def finish(self, scene: Scene, message: str) -> ColourMapReply:
        """Write the last picture."""
        if not (map_tab := self.map_tab):
            return reply_for(message, *publish_map(self.sheet, scene), scene, self.notices)
        map_tab.save(scene)
        notices = self.notices + map_tab.notices()
        return reply_for(message, map_tab.tab, map_tab.view, scene, notices)


def _changes(request: LearnRequest) -> dict[str, object]:
    return request.model_dump(include={"seed", "recipe"}, exclude_none=True)


def _last_used(sheet: Spreadsheet) -> Tab | None:
    # Each run puts its map's state tab last.
    order = {tab.group: index for index, tab in enumerate(sheet.tabs) if tab.kind == STATE_KIND}
    maps = [tab for tab in sheet.tabs if tab.kind == MAP_KIND]
    return max(maps, key=lambda tab: order.get(tab.id, -1), default=None)


def _refuse_if_shifted(map_tab: MapTab) -> None:
    if moved := map_tab.edits.moved_caption():
        was, now = (cell_name(*cell) for cell in moved)
        raise RefusalError(
            "map_moved",
            f"Rows or columns have been inserted or deleted: the caption of {was} is now in {now}. "
            "Undo that, or choose Initialize to make a new map.",
        )
