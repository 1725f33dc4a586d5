"""The reply that Initialize, Train and Step share."""

from sheets_adapter import Tab, hex_code
from som_sheets.colour_map.scene import Scene
from som_sheets.colour_map.schemas import ColourMapReply
from som_sheets.colour_map.view import ColourMapView
from som_sheets.jobs.schemas import TabName


def reply_for(
    message: str, tab: Tab, view: ColourMapView, scene: Scene, notices: list[str]
) -> ColourMapReply:
    state = scene.state
    return ColourMapReply(
        message=message,
        tabs=TabName.of(tab),
        notices=notices,
        seed=state.seed,
        recipe=state.recipe,
        steps=state.steps,
        quality=scene.quality,
        quality_before=scene.quality_before,
        sample=hex_code(state.last.sample) if state.last else None,
        winner=view.winner(state.last) if state.last else None,
        colours=view.geometry.layout.hex_codes(state.colours),
    )
