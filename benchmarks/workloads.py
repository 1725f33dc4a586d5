"""The data that the engine is measured on. Everything is generated or ships with scikit-learn."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from sklearn import datasets

from som_core.arrays import Floats


@dataclass(frozen=True)
class Workload:
    name: str
    make: Callable[[], Floats]  # float64, (n_rows, n_features)
    rows: int
    columns: int
    large: bool = True

    def title(self) -> str:
        n_rows, n_features = self.make().shape
        return f"{self.name}, {n_rows:,} × {n_features} on {self.rows} × {self.columns}"


def standardized(data: Floats) -> Floats:
    scores: Floats = (data - data.mean(axis=0)) / data.std(axis=0)
    return scores


def customers(n_rows: int, n_numbers: int, levels: tuple[int, ...], seed: int) -> Floats:
    """Standardized numbers, then one dummy for each level of each category, from six types."""
    rng = np.random.default_rng(seed)
    kinds = rng.choice(6, n_rows, p=rng.dirichlet(np.full(6, 4)))
    numbers = rng.normal(size=(6, n_numbers))[kinds] + rng.gamma(4, 0.4, (n_rows, n_numbers))
    dummies = [rng.multinomial(1, rng.dirichlet(np.full(n, 2), 6)[kinds]) for n in levels]
    return np.hstack([standardized(numbers), *dummies])


def pixels(photograph: str, height: int, width: int) -> Floats:
    colours: Floats = datasets.load_sample_image(photograph)[:height, :width].reshape(-1, 3) / 255
    return colours


def curved_mixture(
    n_rows: int, n_features: int, seed: int, groups: int = 8, depth: int = 3, noise: float = 0.1
) -> Floats:
    """Groups of unequal size, one after the other. Each is a bent sheet of `depth` dimensions."""
    rng = np.random.default_rng(seed)
    parts = []
    for size in rng.multinomial(n_rows, rng.dirichlet(np.full(groups, 4))):
        angles = rng.normal(size=(size, depth)) @ rng.normal(0, 0.6, (depth, n_features))
        sheet = np.sin(angles + rng.uniform(0, 2 * np.pi, n_features))
        parts.append(rng.normal(size=n_features) + sheet + rng.normal(0, noise, sheet.shape))
    return np.vstack(parts)


def factors(n_rows: int, n_features: int, seed: int, groups: int, depth: int) -> Floats:
    """Gaussian groups in `depth` dimensions, spread over all features, with noise in each."""
    rng = np.random.default_rng(seed)
    latent = rng.normal(0, 2, (groups, depth))[rng.integers(groups, size=n_rows)]
    latent += rng.normal(size=latent.shape)
    loadings = rng.normal(0, depth**-0.5, (depth, n_features))
    return standardized(latent @ loadings + rng.normal(0, 0.4, (n_rows, n_features)))


def blobs(n_rows: int, n_features: int, seed: int, groups: int) -> Floats:
    data: Floats = datasets.make_blobs(n_rows, n_features, centers=groups, random_state=seed)[0]
    return data


def bundled(name: str, standardize: bool = True) -> Floats:
    data: Floats = np.ascontiguousarray(getattr(datasets, f"load_{name}")().data, float)
    return standardized(data) if standardize else data


MAIN = [
    Workload("Customers", partial(customers, 32_000, 2, (10,), seed=0), 30, 30),
    Workload("Pixels", partial(pixels, "china.jpg", 400, 600), 20, 20),
    Workload("Mixture", partial(curved_mixture, 200_000, 20, seed=0), 30, 30),
    Workload("Wide mixture", partial(curved_mixture, 50_000, 100, seed=1), 40, 40),
    Workload("Digits", partial(bundled, "digits", standardize=False), 15, 15, large=False),
    Workload("Wine", partial(bundled, "wine"), 8, 8, large=False),
]

# The same kinds of data, with other sizes and seeds.
HELD_OUT = [
    Workload("Customers", partial(customers, 50_000, 4, (2, 3, 7), seed=101), 25, 35),
    Workload("Pixels", partial(pixels, "flower.jpg", 427, 640), 24, 24),
    Workload("Mixture", partial(curved_mixture, 120_000, 32, 102, 14, 2, 0.2), 28, 36),
    Workload("Wide mixture", partial(curved_mixture, 70_000, 80, 103, 5, 5, 0.05), 36, 36),
    Workload("Breast cancer", partial(bundled, "breast_cancer"), 10, 12, large=False),
    Workload("Iris", partial(bundled, "iris"), 7, 7, large=False),
]

# One size, with structures that let the search skip many units, or none.
WIDE = [
    Workload("Curved groups", partial(curved_mixture, 50_000, 90, 201, 7, 4, 0.15), 38, 38),
    Workload("Round groups", partial(blobs, 50_000, 90, 202, groups=12), 38, 38),
    Workload("Groups in 10 factors", partial(factors, 50_000, 90, 203, 8, 10), 38, 38),
    Workload("10 factors, no groups", partial(factors, 50_000, 90, 204, 1, 10), 38, 38),
]
