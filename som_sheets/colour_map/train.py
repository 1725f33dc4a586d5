"""Train: go on from where the map stopped."""

from math import ceil

import numpy as np

from sheets_adapter import Picture
from som_core import recipes
from som_sheets.colour_map.frames import FrameWriter, frame_steps
from som_sheets.colour_map.schemas import ColourMapReply, TrainRequest
from som_sheets.colour_map.state import ColourMap
from som_sheets.colour_map.tab import TrainingInput, reply_for
from som_sheets.colour_map.view import STAGES, ColourMapView
from som_sheets.drawing.animation import Frame, gif_in_base64
from som_sheets.drawing.colours import Colours
from som_sheets.errors import RefusalError
from som_sheets.jobs.run import Run
from som_sheets.schemas import Quality

_MAX_UNIT_STEPS = 1_000_000_000  # units × steps: some seconds of work
_GIF_FRAMES, _GIF_MILLISECONDS = 36, 200


def perform(run: Run, request: TrainRequest) -> ColourMapReply:
    given = TrainingInput.read(run, request)
    place, view = given.place, given.place.view
    state = given.state
    lattice = state.shape.lattice
    steps = request.steps or recipes.smooth_steps(lattice)
    if steps * lattice.n_units > _MAX_UNIT_STEPS:
        raise RefusalError(
            "too_many_steps",
            f"A map of {lattice.n_units:,} units takes at most "
            f"{_MAX_UNIT_STEPS // lattice.n_units:,} steps in one run. Ask for fewer; the next run "
            "goes on from there.",
        )

    run.begin("training")
    samples = given.samples(steps)
    stage_steps = [ceil(share * steps) for share in STAGES.values()]
    frames = frame_steps(lattice.n_units, steps) if request.animate else set()
    writer = FrameWriter(place, run.settings.frame_seconds)
    stages: list[Colours] = []
    gif_steps = _gif_steps(steps) if request.gif else set()
    gif_frames: list[Frame] = []
    done = 0
    for stop in sorted({*stage_steps, *frames, *gif_steps}):
        if stop > done:
            state, done = state.trained(samples[done:stop]), stop
        stages += [state.colours] * stage_steps.count(stop)
        if stop in gif_steps:
            gif_frames.append(Frame(f"Step {state.steps:,}", state.colours))
        if stop in frames and not writer.stopped:
            writer.show(_picture(view, state, state.quality(), stages), state)
    quality = state.quality()
    gif = gif_in_base64(view.layout, gif_frames, _GIF_MILLISECONDS) if gif_frames else None

    run.begin("writing")
    picture = _picture(view, state, quality, stages)
    writer.let_last_frame_be_seen()
    place.save(picture, state)
    message = (
        f"Trained {steps:,} steps, {state.steps:,} in all. "
        f"Topographic error {quality.topographic_error:.3f} (0 is fully ordered)."
    )
    reply = reply_for(message, place.tab, view, state, quality, given.notices)
    reply.frames, reply.gif = writer.shown, gif
    if writer.dropped:
        reply.notices.append("Google was busy, so frames were left out. The result is the same.")
    return reply


def _gif_steps(steps: int) -> set[int]:
    """Close together at first, when each step changes most."""
    return set(np.ceil(steps * np.linspace(0, 1, _GIF_FRAMES) ** 3).astype(int).tolist())


def _picture(
    view: ColourMapView, state: ColourMap, quality: Quality, stages: list[Colours]
) -> Picture:
    picture = Picture()
    view.show(picture, state, quality)
    view.show_stages(picture, stages)
    return picture
