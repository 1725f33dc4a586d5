import numpy as np
import pytest

from som_core import recipes
from tests.reference import CLASSIC, levels


@pytest.mark.parametrize("steps", CLASSIC["after"])
def test_classic_reproduces_the_published_program(steps):
    initial = np.array([levels(row) for row in CLASSIC["initial"]])
    trained = recipes.classic(initial, levels(CLASSIC["samples"])[: int(steps)])
    assert np.array_equal(trained, [levels(row) for row in CLASSIC["after"][steps]["map"]])
