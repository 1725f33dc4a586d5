from itertools import pairwise
from typing import get_args

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from som_sheets.cli import main
from som_sheets.drawing.animation import Frame, gif_in_base64
from som_sheets.drawing.colours import pack
from som_sheets.drawing.layout import UnitLayout
from som_sheets.shapes import MapShape, ShapeName, ShapeOptions
from tests.reference import levels
from tests.som_sheets.palette.pictures import PHOTOGRAPH, frames_of, gif_of, upload

TOP, LEFT = 36, 12  # where the map starts


def map_in(frame, side):
    centres = np.arange(side) * (280 // side) + 3
    return frame[TOP + centres][:, LEFT + centres].reshape(-1, 3).astype(int)


def map_of(reply):
    return levels(" ".join(np.ravel(reply["colours"])))


def test_the_palettes_gif_loops_through_the_epochs_to_the_map(service):
    reply = service.run("palette", image=upload(PHOTOGRAPH), gif=True, epochs=4)
    frames, info = frames_of(reply), gif_of(reply).info
    assert (len(frames), info["loop"], info["duration"]) == (5, 0, 500)
    assert all((one[:TOP] != other[:TOP]).any() for one, other in pairwise(frames))
    assert np.abs(map_in(frames[-1], 20) - map_of(reply)).max() <= 10  # 400 units, 256 colours


@pytest.mark.parametrize("recipe", ["smooth", "classic"])
def test_the_colour_maps_gif_runs_from_start_to_end_and_changes_nothing(service, recipe):
    start = service.run("initialize", seed=3, recipe=recipe)
    with_gif = service.run("train", gif=True)
    frames = frames_of(with_gif)
    assert len(frames) > 20
    assert np.array_equal(map_in(frames[0], 11), map_of(start))
    assert np.array_equal(map_in(frames[-1], 11), map_of(with_gif))

    service.run("initialize", seed=3, recipe=recipe)
    without_gif = service.run("train")
    assert (without_gif["colours"], without_gif["gif"]) == (with_gif["colours"], None)
    assert without_gif["api"]["writes"] == with_gif["api"]["writes"]


@pytest.mark.parametrize("shape", get_args(ShapeName))
def test_every_unit_of_every_shape_is_drawn(shape):
    lattice = MapShape.chosen(ShapeOptions(shape=shape), 9, 9).lattice
    colours = np.arange(1, lattice.n_units + 1) * 0x020001
    [frame] = frames_of(
        {"gif": gif_in_base64(UnitLayout(lattice), [Frame("Step 0", colours)], 100)}
    )
    assert set(pack(frame[TOP:]).flat) == {*colours, 0xFFFFFF}


def test_the_train_command_saves_the_gif(tmp_path):
    result = CliRunner().invoke(main, ["train", "--steps", "3", "--gif", str(tmp_path / "a.gif")])
    assert result.exit_code == 0, result.output
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames == 4
