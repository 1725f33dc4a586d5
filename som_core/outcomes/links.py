"""Link functions: from a sum of effects to an expected outcome, and back."""

from typing import Literal

import numpy as np

from som_core.arrays import Floats

Link = Literal["logit", "log", "identity"]

_LARGEST_SUM = 30
_SKEWED = 1.5


def link_for(numbers: Floats) -> Link:
    """Effects multiply on an amount that is skewed or mostly zero, and add on other numbers."""
    skewness = (
        ((numbers - numbers.mean()) / numbers.std()) ** 2 * (numbers - numbers.mean())
    ).mean()
    return "log" if numbers.min() >= 0 and skewness > _SKEWED * numbers.std() else "identity"


def expected(link: Link, sums: Floats) -> Floats:
    if link == "identity":
        return sums
    powers: Floats = np.exp(sums.clip(-_LARGEST_SUM, _LARGEST_SUM))
    return powers if link == "log" else powers / (1 + powers)


def stabilised(link: Link, sums: Floats) -> Floats:
    """On the scale where the outcome's variance is even: tiny chances lie close together."""
    if link == "identity":
        return sums
    roots = np.sqrt(expected(link, sums))
    return np.asarray(np.arcsin(roots) if link == "logit" else roots)


def linked(link: Link, mean: float) -> float:
    if link == "identity":
        return mean
    mean = max(mean, 1e-6)
    return float(np.log(mean if link == "log" else mean / max(1 - mean, 1e-6)))


def working(link: Link, sums: Floats, outcome: Floats) -> tuple[Floats, Floats]:
    """Each row's score and Fisher information: the slope and curvature of its quasi-likelihood.

    Amounts have Tweedie's variance with power 1.5, which allows for zeros and a long tail.
    """
    means = expected(link, sums)
    if link == "log":
        roots = np.sqrt(means)
        return (outcome - means) / roots, roots
    return outcome - means, means * (1 - means) if link == "logit" else np.ones_like(sums)


def losses(link: Link, sums: Floats, outcome: Floats) -> Floats:
    """Each row's negative quasi-likelihood."""
    if link == "identity":
        return (outcome - sums) ** 2 / 2
    if link == "logit":
        return np.asarray(np.maximum(sums, 0) + np.log1p(np.exp(-abs(sums))) - outcome * sums)
    roots = np.sqrt(expected(link, sums))
    return np.asarray(2 * (outcome / roots + roots))
