"""Showing a run on its way."""

import time

from sheets_adapter import SheetsError
from som_sheets.colour_map.scene import Scene
from som_sheets.colour_map.tab import MapTab

# Most of the order appears early.
_MOMENTS = (0.003, 0.015, 0.1, 0.3, 0.6)
_LARGE_MAP_UNITS = 2500
_LARGE_MAP_MOMENTS = (0.003, 0.1)  # A frame of such a map is a heavy request.


def frame_steps(n_units: int, steps: int) -> set[int]:
    moments = _MOMENTS if n_units <= _LARGE_MAP_UNITS else _LARGE_MAP_MOMENTS
    return {round(moment * steps) for moment in moments} - {0, steps}


class FrameWriter:
    """Each frame is a whole saved state, so a run that dies leaves a map that can go on."""

    def __init__(self, seconds_apart: float) -> None:
        self.shown = self.dropped = 0
        self._has_given_up = False
        self._seconds_apart = seconds_apart
        self._next_at = 0.0

    def show(self, map_tab: MapTab, scene: Scene) -> None:
        if self._has_given_up:
            return
        self.let_last_frame_be_seen()
        # The later frames rely on a new layout, so the frame that draws it cannot be dropped.
        is_needed = map_tab.needs_layout
        try:
            (map_tab.save if is_needed else map_tab.show_frame)(scene)
        except SheetsError as error:
            if is_needed or not error.is_transient:
                raise
            self.dropped += 1
            # What quota and time are left go to the last picture.
            self._has_given_up = error.code == "quota" or self.dropped > 1
        else:
            self.shown += 1
        self._next_at = time.monotonic() + self._seconds_apart

    def let_last_frame_be_seen(self) -> None:
        time.sleep(max(0, self._next_at - time.monotonic()))
