"""Step: learn one colour, and show which cells it pulled."""

from sheets_adapter import cell_name, hex_code
from som_sheets.colour_map.edits import HOW_TO_WRITE, parse_colour
from som_sheets.colour_map.geometry import Geometry
from som_sheets.colour_map.scene import Scene, Update
from som_sheets.colour_map.schemas import ColourMapReply, StepRequest
from som_sheets.colour_map.start import Start
from som_sheets.errors import RefusalError
from som_sheets.jobs.run import Run
from som_sheets.text import counted


def perform(run: Run, request: StepRequest) -> ColourMapReply:
    asked = None if request.colour is None else parse_colour(request.colour)
    if request.colour is not None and asked is None:
        raise RefusalError("not_a_colour", f"That is not a colour. {HOW_TO_WRITE}")
    start = Start.read(run, request)

    run.begin("training")
    samples = start.samples(1)
    if asked is not None:
        samples[0] = asked
    update = Update.last_of(start.state, samples)
    is_own = (asked, start.own_sample) != (None, None)
    stages = None if start.map_tab else [start.state.colours]
    scene = Scene(
        update.after, start.state.quality(), update, stages, is_own, marks_neighbours=True
    )

    run.begin("writing")
    step, moved = update.step, int(update.pulled_neighbours.sum())
    winner = cell_name(*Geometry(start.state.shape).unit_cells()[step.winner])
    reply = start.finish(
        scene,
        f"{winner} was closest to {hex_code(step.sample)}. It moved "
        f"{update.pulls[step.winner]:.0%} of the way there, and pulled "
        f"{counted(moved, 'neighbour')} along.",
    )
    reply.moved = moved
    return reply
