"""A colour map in a spreadsheet: finding it, reading it and saving it."""

from dataclasses import dataclass

from sheets_adapter import Entries, NewTab, Picture, Spreadsheet, Tab, cell_name, hex_code, redraw
from som_sheets.colour_map.schemas import ColourMapReply, LearnRequest
from som_sheets.colour_map.state import ColourMap
from som_sheets.colour_map.typed import typed_sample, typed_units
from som_sheets.colour_map.view import ColourMapView
from som_sheets.drawing.colours import Colours
from som_sheets.drawing.state import draw_state, read_state
from som_sheets.errors import RefusalError
from som_sheets.jobs.run import Run
from som_sheets.jobs.schemas import TabName
from som_sheets.schemas import Quality

MAP_KIND, STATE_KIND = "colour-map", "colour-map-state"
_START_AGAIN = "Choose Initialize to make a new map."


def state_tab(state: ColourMap) -> NewTab:
    return NewTab(STATE_KIND, draw_state(state), suffix="state", hidden=True)


@dataclass(frozen=True)
class MapTab:
    """A map as its last run left it, and what is in its tab now."""

    sheet: Spreadsheet
    tab: Tab
    companion: Tab
    state: ColourMap
    view: ColourMapView
    entries: Entries

    @classmethod
    def read(cls, sheet: Spreadsheet, tab: Tab) -> "MapTab":
        companion = next((t for t in sheet.tabs if (t.kind, t.group) == (STATE_KIND, tab.id)), None)
        if companion is None:
            message = f"The hidden tab that held this map has been deleted. {_START_AGAIN}"
            raise RefusalError("damaged_state", message)
        entries, stored = sheet.read_entries(tab, companion)
        state = read_state(ColourMap, stored, _START_AGAIN)
        return cls(sheet, tab, companion, state, ColourMapView(state.shape), entries)

    def save(self, picture: Picture, state: ColourMap) -> None:
        redraw(self.sheet, self.tab, picture, self.companion, state_tab(state))

    def lost_captions(self) -> dict[str, tuple[int, int]]:
        """The captions that are not in their cells, which shows that the tab was rearranged."""
        return {
            text: cell
            for cell, text in self.view.captions.items()
            if cell not in self.entries or self.entries[cell].value != text
        }

    def refuse_if_shifted(self) -> None:
        lost = self.lost_captions()
        for cell, entry in self.entries.items():
            if entry.value in lost:
                raise RefusalError(
                    "map_moved",
                    "Rows or columns have been inserted or deleted: the caption of "
                    f"{cell_name(*lost[str(entry.value)])} is now in {cell_name(*cell)}. "
                    "Undo that, or choose Initialize to make a new map.",
                )


@dataclass(frozen=True)
class TrainingInput:
    """A map that is about to learn, with what the user typed taken in."""

    place: MapTab
    state: ColourMap
    own_sample: int | None
    notices: list[str]

    @classmethod
    def read(cls, run: Run, request: LearnRequest) -> "TrainingInput":
        run.begin("reading")
        run.sheet.read_tabs()
        tab, notices = run.named_tab(request), []
        if tab is None or tab.kind != MAP_KIND:
            active, tab = tab, _latest_map(run.sheet)
            if active:
                notices.append(f"{active.title} is not a colour map, so {tab.title} was trained.")
        place = MapTab.read(run.sheet, tab)
        place.refuse_if_shifted()
        typed = typed_units(place.entries, place.view, place.state)
        if typed:
            notices.append(f"Colours that you typed into the map and it learnt from: {len(typed)}.")
        own_sample = typed_sample(place.entries, place.state)
        changes = request.model_dump(include={"seed", "recipe"}, exclude_none=True)
        state = place.state.recoloured(typed).model_copy(update=changes)
        return cls(place, state, own_sample, notices)

    def samples(self, count: int) -> Colours:
        samples = self.state.next_samples(count)
        if self.own_sample is not None:
            samples[0] = self.own_sample
        return samples


def _latest_map(sheet: Spreadsheet) -> Tab:
    maps = [tab for tab in sheet.tabs if tab.kind == MAP_KIND]
    if not maps:
        raise RefusalError("no_map", "This spreadsheet has no colour map. Choose Initialize first.")
    # Each run puts its map's state tab last.
    order = {tab.group: index for index, tab in enumerate(sheet.tabs) if tab.kind == STATE_KIND}
    return max(maps, key=lambda tab: order.get(tab.id, -1))


def reply_for(
    message: str,
    tab: Tab,
    view: ColourMapView,
    state: ColourMap,
    quality: Quality,
    notices: list[str],
) -> ColourMapReply:
    return ColourMapReply(
        message=message,
        tabs=TabName.of(tab),
        notices=notices,
        seed=state.seed,
        recipe=state.recipe,
        steps=state.steps,
        quality=quality,
        sample=hex_code(state.last.sample) if state.last else None,
        winner=view.winner(state.last) if state.last else None,
        colours=view.layout.hex_codes(state.colours),
    )
