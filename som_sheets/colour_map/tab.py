"""A colour map's tab: reading it, and writing it without covering anything of the user's."""

from functools import partial
from itertools import groupby
from typing import NamedTuple

from sheets_adapter import (
    Box,
    Entries,
    NewTab,
    Picture,
    Redrawing,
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


class _Write(NamedTuple):
    drawing: Redrawing
    state: ColourMap
    cells: set[Cell]  # those around the map that it fills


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
        self.restored: set[Cell] = set()  # edits that a write drew over
        self._seen = self.edits.changed
        self._last_look = self.state, self.edits
        self._unanswered: _Write | None = None  # a frame that may have landed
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
        write = self._plan(scene)
        check = partial(self._look_again, write, briefly=False)
        self._companion, covered = redraw(
            self.sheet, self.tab, self._companion, write.drawing, check
        )
        self._put_back(write, covered)
        self.needs_layout = False

    def show_frame(self, scene: Scene) -> None:
        """One brief attempt."""
        write = self._plan(scene)
        self._look_again(write, briefly=True)
        self._unanswered = write
        self._put_back(write, show_frame(self.sheet, self.tab, self._companion, write.drawing))

    def _plan(self, scene: Scene) -> _Write:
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
        state = _write_texts(picture, view, scene, texts, captions)
        drawing = Redrawing(picture, _state_tab(state), self.remarks)
        return _Write(drawing, state, {*texts, *captions})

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

    def _look_again(self, write: _Write, briefly: bool) -> None:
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
        if (frame := self._unanswered) and state.steps == frame.state.steps:
            self._put_back(frame, self.sheet.read_box(self._companion, frame.drawing.backup))
            state, edits = self._read(briefly) if self.restored else (state, edits)
        self._last_look = state, edits
        new = self._in_the_way(write, edits)
        if self.needs_layout:  # Merging loses notes.
            new |= edits.notes - self.edits.notes
        if edits.moved_caption() or new:
            raise _stopped(state, None if edits.moved_caption() else new)

    def _in_the_way(self, write: _Write, edits: Edits) -> set[Cell]:
        """The new edits among the cells that it reaches. A new layout may reach any."""
        new = {cell for cell, entry in edits.changed.items() if self._seen.get(cell) != entry}
        is_in_map = self.view.geometry.map.holds
        return {
            cell for cell in new if self.needs_layout or cell in write.cells or is_in_map(*cell)
        }

    def _put_back(self, write: _Write, covered: Entries) -> None:
        """Restore what was edited between the last look and the write, as if it had come after.

        Where cells have shifted, all values and the state go back, so that an undo can mend it.
        """
        self._unanswered = None
        (before, seen), area = self._last_look, write.drawing.area
        edits = seen.updated(covered, lambda cell: area.holds(*cell) and cell not in self.remarks)
        lost = self._in_the_way(write, edits)
        # Typed colours are now learnt, so the same one typed again is a new edit.
        self._seen = {cell: entry for cell, entry in self._seen.items() if cell in self.remarks}
        if is_shifted := bool(edits.moved_caption()):
            lost |= {*write.cells, *self.view.geometry.map.cells()}
        if not lost:
            return
        values = {cell: edits.value(cell) for cell in lost if area.holds(*cell)}
        state = _state_tab(before if is_shifted else write.state)
        drawing = Redrawing(_picture_of(values), state, self.remarks)
        self._companion, _ = redraw(self.sheet, self.tab, self._companion, drawing)
        if is_shifted:
            raise _stopped(before, None)
        self.restored |= lost

    def notices(self) -> list[str]:
        kept = {
            "What you typed into {} was kept. Clear it to see the figures.": self.skipped,
            "What was typed into {} during the run was kept.": self.restored,
        }
        return [text.format(cell_names(cells)) for text, cells in kept.items() if cells]


def _stopped(state: ColourMap, edited: set[Cell] | None) -> RefusalError:
    cause, remedy = (
        (f"someone edited {cell_names(edited)}", "Run it again to go on.")
        if edited
        else ("rows or columns were inserted or deleted", "Undo that to go on.")
    )
    return RefusalError(
        "changed",
        f"The run stopped at step {state.steps:,} because {cause} while it was working. "
        f"Nothing was lost. {remedy}",
        409,
    )


def _picture_of(values: dict[Cell, Value]) -> Picture:
    """With one block for each run of neighbours in a row."""
    picture = Picture()
    for _, run in groupby(enumerate(sorted(values)), lambda it: (it[1][0], it[1][1] - it[0])):
        cells = [cell for _, cell in run]
        picture.block(*cells[0], [[values[cell] for cell in cells]])
    return picture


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
