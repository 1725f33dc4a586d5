"""Train: go on from where the map stopped."""

from math import ceil

import numpy as np

from som_core import recipes
from som_sheets.colour_map.frames import FrameWriter, frame_steps
from som_sheets.colour_map.scene import Scene, Update
from som_sheets.colour_map.schemas import ColourMapReply, TrainRequest
from som_sheets.colour_map.start import Start
from som_sheets.colour_map.strip import STAGES
from som_sheets.drawing.animation import Frame, gif_in_base64
from som_sheets.drawing.colours import Colours
from som_sheets.drawing.layout import UnitLayout
from som_sheets.errors import RefusalError
from som_sheets.jobs.run import Run
from som_sheets.text import counted

_MAX_UNIT_STEPS = 1_000_000_000  # units × steps: some seconds of work
_GIF_FRAMES, _GIF_MILLISECONDS = 36, 200


def perform(run: Run, request: TrainRequest) -> ColourMapReply:
    start = Start.read(run, request)
    state = start.state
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
    samples, before = start.samples(steps), state.quality()
    stage_steps = [ceil(share * steps) for share in STAGES.values()]
    # Nobody is looking at a tab that does not exist yet, so a new map has no frames.
    frames = frame_steps(lattice.n_units, steps) if request.animate and start.map_tab else set()
    gif_steps = _gif_steps(steps) if request.gif else set()
    writer = FrameWriter(run.settings.frame_seconds)
    stages: list[Colours] = []
    gif_frames: list[Frame] = []
    done, update = 0, None
    for stop in sorted({*stage_steps, *frames, *gif_steps}):
        if stop > done:
            update = Update.last_of(state, samples[done:stop])
            state, done = update.after, stop
        stages += [state.colours] * stage_steps.count(stop)
        scene = Scene(state, before, update, stages, stop == 1 and start.own_sample is not None)
        if stop in gif_steps:
            gif_frames.append(Frame(f"Step {state.steps:,}", state.colours))
        if stop in frames and start.map_tab:
            writer.show(start.map_tab, scene)
    gif = gif_in_base64(UnitLayout(lattice), gif_frames, _GIF_MILLISECONDS) if gif_frames else None

    run.begin("writing")
    in_all = f", {state.steps:,} in all" * (state.steps > steps)
    message = (
        f"Trained the {state.shape} for {counted(steps, 'step')}{in_all}. Topographic error went "
        f"from {before.topographic_error:.3f} to {scene.quality.topographic_error:.3f}; "
        "0 is fully ordered."
    )
    writer.let_last_frame_be_seen()
    reply = start.finish(scene, message)
    reply.frames, reply.gif = writer.shown, gif
    if writer.dropped:
        reply.notices.append("Google was busy, so frames were left out. The result is the same.")
    return reply


def _gif_steps(steps: int) -> set[int]:
    """Close together at first, when each step changes most."""
    return set(np.ceil(steps * np.linspace(0, 1, _GIF_FRAMES) ** 3).astype(int).tolist())
