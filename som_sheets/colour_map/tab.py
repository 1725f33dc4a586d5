"""A colour map's tab: reading it, and writing it without covering anything of the user's."""

from functools import partial

from sheets_adapter import (
    Box,
    Entries,
    NewTab,
    Picture,
    SheetsError,
    Spreadsheet,
    Tab,
    Value,
    hex_code,
    publish,
    redraw,
    show_frame,
)
from som_sheets.colour_map.edits import Edits, cell_names
from som_sheets.colour_map.first_layout import FirstLayout
from som_sheets.colour_map.geometry import READ_OUTS, SAMPLE, Cell, Geometry
from som_sheets.colour_map.scene import Scene
from som_sheets.colour_map.state import ColourMap, Drawn
from som_sheets.colour_map.styles import Texts
from som_sheets.colour_map.view import ColourMapView
from som_sheets.drawing.state import draw_state, read_state
from som_sheets.errors import RefusalError
from som_sheets.shapes import MapShape

MAP_KIND, STATE_KIND = "colour-map", "colour-map-state"
_START_AGAIN = "Choose Initialize to make a new map."


def publish_map(sheet: Spreadsheet, scene: Scene) -> tuple[Tab, ColourMapView]:
    """On a new tab."""
    view, picture = ColourMapView(Geometry(scene.state.shape)), Picture()
    view.prepare(picture)
    view.geometry.layout.merge(picture, view.geometry.map)
    texts = view.captions | view.show(picture, scene)
    state = _write_texts(picture, view, scene, texts, {})
    tab, _ = publish(sheet, "Colour map", [NewTab(MAP_KIND, picture), _state_tab(state)])
    return tab, view


class MapTab:
    """A map as its last run left it, and what the user has changed since."""

    def __init__(self, sheet: Spreadsheet, tab: Tab) -> None:
        companion = next((t for t in sheet.tabs if (t.kind, t.group) == (STATE_KIND, tab.id)), None)
        if companion is None:
            message = f"The hidden tab that held this map has been deleted. {_START_AGAIN}"
            raise RefusalError("damaged_state", message)
        self.sheet, self.tab, self._companion = sheet, tab, companion
        self._first_read = sheet.read_entries(tab, companion)
        self.state, self.edits = _state_and_edits(*self._first_read)
        self._geometry = geometry = _saved_geometry(self.state)
        self.view = ColourMapView(geometry)
        # The user's own values around the map. Those in it, and the sample, are taken as colours.
        self.remarks = {
            cell for cell in self.edits.typed if cell != SAMPLE and not geometry.map.holds(*cell)
        }
        self.skipped: set[Cell] = set()  # remarks that stand where a figure would
        self._seen = self.edits.changed
        self.needs_layout = False
        self.taken: set[Cell] = set()  # for a new layout: the remarks, notes and merges around it
        self._old_merges: list[Box] = []
        if not self.state.drawn or any(
            cell in self.edits.changed or self.edits.written.get(cell) != text
            for cell, text in self.view.captions.items()
            if cell not in self.remarks
        ):
            self.lay_out(geometry.shape)

    def typed_over(self) -> set[Cell]:
        """The remarks that stand in place of a caption or a figure, however many runs ago."""
        if not self.remarks:
            return set()
        figures = self.view.show(Picture(), Scene(self.state))
        return self.remarks & {*self.edits.written, *self.view.captions, *figures}

    def lay_out(self, shape: MapShape) -> None:
        """Have the next save draw the whole tab afresh, around the user's cells."""
        self.sheet.read_tabs(merges=True)
        old, merges = self._geometry, (self.sheet.tab(self.tab.id) or self.tab).merges
        around = [old.panel, old.strip] if self.state.drawn else []
        # A map of offset rows is unmerged whole, and only for a new shape.
        cleared = [*around, old.map] if old.layout.span == 1 else around
        self._old_merges = [merge for merge in merges if any(box.covers(merge) for box in cleared)]
        self.taken = self.remarks | {cell for cell in self.edits.notes if not old.map.holds(*cell)}
        for merge in merges:
            if not any(box.covers(merge) for box in (old.map, *around)):
                self.taken |= set(merge.cells())
        self.view = ColourMapView(Geometry(shape, self.taken))
        self.needs_layout = True

    def save(self, scene: Scene) -> None:
        picture, state, cells = self._draw(scene)
        check = partial(self._look_again, cells, briefly=False)
        self._companion = redraw(
            self.sheet, self.tab, picture, self._companion, _state_tab(state), check
        )
        self.needs_layout = False
        self._forget_typed_colours()

    def show_frame(self, scene: Scene) -> None:
        """One brief attempt."""
        picture, state, cells = self._draw(scene)
        check = partial(self._look_again, cells, briefly=True)
        show_frame(self.sheet, self.tab, picture, self._companion, draw_state(state), check)
        self._forget_typed_colours()

    def _forget_typed_colours(self) -> None:
        """They are learnt and painted over, so the same one typed again is a new edit."""
        self._seen = {cell: entry for cell, entry in self._seen.items() if cell in self.remarks}

    def _draw(self, scene: Scene) -> tuple[Picture, ColourMap, set[Cell]]:
        """The picture, the state to save with it, and the cells around the map that it fills."""
        view, picture = self.view, Picture()
        if self.needs_layout:
            self._erase(picture)
            view.prepare(picture)
        texts = view.show(picture, scene)
        self.skipped = self.remarks & texts.keys()
        captions = {cell: text for cell, text in view.captions.items() if cell not in self.remarks}
        texts = {cell: text for cell, text in texts.items() if cell not in self.remarks}
        if self.needs_layout:
            texts, captions = captions | texts, {}
        return picture, _write_texts(picture, view, scene, texts, captions), {*texts, *captions}

    def _erase(self, picture: Picture) -> None:
        old, new = self._geometry, self.view.geometry
        (old if self.state.drawn else FirstLayout(self.state)).erase(picture)
        for merge in self._old_merges:
            picture.unmerge(merge)
        picture.erase(READ_OUTS, values=False)
        for cell in sorted(self.edits.written.keys() - self.remarks):
            if not old.map.holds(*cell):
                picture.erase(Box(*cell))
        picture.erase(old.map)
        if old.shape != new.shape:
            if old.layout.span > 1:
                picture.unmerge(old.map)
            new.layout.merge(picture, new.map)

    def _read(self, briefly: bool) -> tuple[ColourMap, Edits]:
        read = self.sheet.read_entries(self.tab, self._companion, briefly=briefly)
        return (self.state, self.edits) if read is self._first_read else _state_and_edits(*read)

    def _look_again(self, cells: set[Cell], briefly: bool) -> None:
        """Stop if a cell that is about to be written has changed since the run began.

        The saved state is read too: it tells what we last wrote, whichever frames have landed.
        """
        try:
            state, edits = self._read(briefly)
        except SheetsError as error:
            if error.code != "changed":
                raise
            self.sheet.read_tabs()  # Cells are read by the tab's title, which may be new.
            tab, companion = self.sheet.tab(self.tab.id), self.sheet.tab(self._companion.id)
            if not (tab and companion):
                raise
            self.tab, self._companion = tab, companion
            state, edits = self._read(briefly)
        new = {cell for cell, entry in edits.changed.items() if self._seen.get(cell) != entry}
        if self.needs_layout:  # Merging and resizing reach further.
            new |= edits.notes - self.edits.notes
        else:
            new = {cell for cell in new if cell in cells or self.view.geometry.map.holds(*cell)}
        if edits.moved_caption():
            cause, remedy = "rows or columns were inserted or deleted", "Undo that to go on."
        elif new:
            cause, remedy = f"someone edited {cell_names(new)}", "Run it again to go on."
        else:
            return
        raise RefusalError(
            "changed",
            f"The run stopped at step {state.steps:,} because {cause} while it was working. "
            f"Nothing was written over. {remedy}",
            409,
        )


def _state_and_edits(entries: Entries, stored: Entries) -> tuple[ColourMap, Edits]:
    state = read_state(ColourMap, stored, _START_AGAIN)
    written: dict[Cell, Value] = (
        {(row, column): value for row, column, value in state.drawn.cells}
        if state.drawn
        else FirstLayout(state).written(entries)
    )
    codes = map(hex_code, state.colours.tolist())
    written |= dict(zip(Geometry(state.shape).unit_cells(), codes, strict=True))
    return state, Edits.of(entries, written)


def _saved_geometry(state: ColourMap) -> Geometry:
    geometry = Geometry(state.shape)
    if state.drawn:
        geometry.panel_column, geometry.strip_row = state.drawn.panel_column, state.drawn.strip_row
    return geometry


def _write_texts(
    picture: Picture, view: ColourMapView, scene: Scene, texts: Texts, standing: Texts
) -> ColourMap:
    """Returns the state to save, which lists these texts and those still standing in the tab."""
    written = standing | texts
    for cell, value in texts.items():
        if cell == SAMPLE and scene.is_own_sample:
            # It shows the same, but typing this colour again changes the cell, and so is noticed.
            written[cell] = formula = f'="{value}"'
            picture.formula(*cell, formula)
        else:
            picture.text(*cell, value)
    drawn = Drawn(
        panel_column=view.geometry.panel_column,
        strip_row=view.geometry.strip_row,
        cells=[(*cell, value) for cell, value in sorted(written.items()) if value is not None],
    )
    return scene.state.model_copy(update={"drawn": drawn})


def _state_tab(state: ColourMap) -> NewTab:
    return NewTab(STATE_KIND, draw_state(state), suffix="state", hidden=True)
