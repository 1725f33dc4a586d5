import numpy as np
import pandas as pd
import pytest


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


@pytest.fixture
def goods(rng):
    return pd.Series(rng.uniform(20, 300, 200).round(2))
