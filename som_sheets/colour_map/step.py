"""Step: learn one colour, and show who moved."""

from sheets_adapter import Picture, hex_code
from som_sheets.colour_map.schemas import ColourMapReply, StepRequest
from som_sheets.colour_map.tab import TrainingInput, reply_for
from som_sheets.colour_map.typed import HOW_TO_WRITE, parse_colour
from som_sheets.errors import RefusalError
from som_sheets.jobs.run import Run


def perform(run: Run, request: StepRequest) -> ColourMapReply:
    asked = None if request.colour is None else parse_colour(request.colour)
    if request.colour is not None and asked is None:
        raise RefusalError("not_a_colour", f"That is not a colour. {HOW_TO_WRITE}")
    given = TrainingInput.read(run, request)
    place, view = given.place, given.place.view

    run.begin("training")
    samples = given.samples(1)
    if asked is not None:
        samples[0] = asked
    state = given.state.trained(samples)
    assert state.last
    moved = state.colours != given.state.colours
    moved[state.last.winner] = False
    quality = state.quality()

    run.begin("writing")
    picture = Picture()
    view.show(picture, state, quality, moved.tolist())
    place.save(picture, state)
    message = (
        f"{hex_code(state.last.sample)} was nearest to {view.winner(state.last).cell}. "
        f"Neighbours that moved with it: {moved.sum():,}."
    )
    reply = reply_for(message, place.tab, view, state, quality, given.notices)
    reply.moved = int(moved.sum())
    return reply
