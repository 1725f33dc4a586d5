"""A ridge-penalised generalised linear model, whose penalties are learnt from the same rows."""

from dataclasses import dataclass

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.outcomes.links import Link, linked, losses, working

_FIRST_VARIANCE = 0.1  # of a coefficient, before the rows have been seen
_POOLING = 1.0  # degrees of freedom with which a group's variance is drawn to that of its kind
_MOST_STEPS, _MOST_HALVINGS = 8, 8
_SETTLED = 0.002  # the share of the loss's fall so far that a further step must add
_STALE = 0.5  # how far the sums may move before the Hessian, which takes longest, is renewed


@dataclass(frozen=True)
class Sample:
    link: Link
    outcome: Floats
    weights: Floats

    def take(self, rows: Indices) -> "Sample":
        return Sample(self.link, self.outcome[rows], self.weights[rows])

    @property
    def baseline(self) -> float:
        """The sum that predicts the mean."""
        return linked(self.link, float(np.average(self.outcome, weights=self.weights)))

    def working(self, sums: Floats) -> tuple[Floats, Floats]:
        scores, information = working(self.link, sums, self.outcome)
        return self.weights * scores, self.weights * information

    def loss(self, sums: Floats) -> float:
        return float((self.weights * losses(self.link, sums, self.outcome)).sum(dtype=float))

    def dispersion(self, scores: Floats, information: Floats, fitted: float = 0) -> float:
        """Pearson's estimate, after `fitted` degrees of freedom. A rate's is 1."""
        if self.link == "logit":
            return 1.0
        spare = max(1 - fitted / len(scores), 0.1)
        return max(float(scores @ scores / information.sum()) / spare, 1e-3)


@dataclass(frozen=True)
class Regression:
    coefficients: Floats  # the first is the intercept
    variances: Floats  # of each coefficient's prior
    sums: Floats  # (n_rows,)

    def widened(self, count: int) -> "Regression":
        """With further features, which have no effect yet."""
        variances = np.append(self.variances, np.full(count, _FIRST_VARIANCE))
        return Regression(np.append(self.coefficients, np.zeros(count)), variances, self.sums)


def constant(sample: Sample) -> Regression:
    sums = np.full(len(sample.outcome), sample.baseline, np.float32)
    return Regression(np.array([sample.baseline]), np.array([1e4]), sums)


def regress(
    design: Floats, groups: Indices, kinds: Indices, sample: Sample, start: Regression
) -> Regression:
    """Fisher scoring. `design` is (n_features, n_rows), and its first feature is all ones.

    The other features each have a group, which shares one prior variance, and a kind.
    """
    coefficients, variances, sums = start.coefficients, start.variances.copy(), start.sums
    loss = sample.loss(sums)
    first_loss, fitted = sample.loss(constant(sample).sums), 0.0
    curved_at = None  # the sums at which the Hessian was computed
    for _ in range(_MOST_STEPS):
        scores, information = sample.working(sums)
        dispersion = sample.dispersion(scores, information, fitted)
        if curved_at is None or (sample.link != "identity" and np.std(sums - curved_at) > _STALE):
            scaled, curved_at = design * np.sqrt(information), sums
            hessian = (scaled @ scaled.T).astype(float)
        penalties = dispersion / variances + 1e-6 * hessian.diagonal()  # above rounding errors
        inverse = np.linalg.inv(hessian + np.diag(penalties))
        change = inverse @ (design @ scores - penalties * coefficients)
        moved = change.astype(np.float32) @ design
        before = loss + penalties @ coefficients**2 / 2
        for _ in range(_MOST_HALVINGS):
            new_loss = sample.loss(sums + moved)
            if new_loss + penalties @ (coefficients + change) ** 2 / 2 <= before:
                break
            change, moved = change / 2, moved / 2
        else:
            break
        coefficients, sums = coefficients + change, sums + moved
        freedom = (1 - penalties * inverse.diagonal()).clip(0, 1)
        variances[1:] = _variances(coefficients[1:] ** 2, freedom[1:], groups, kinds)
        fall, loss, fitted = abs(loss - new_loss), new_loss, float(freedom.sum())
        if fall < _SETTLED * (first_loss - loss):
            break
    return Regression(coefficients, variances, sums)


def _variances(squares: Floats, freedom: Floats, groups: Indices, kinds: Indices) -> Floats:
    """MacKay's empirical Bayes update, for each kind and then for each group within it."""
    of_kind = (np.bincount(kinds, squares) + 1e-3) / (np.bincount(kinds, freedom) + 1e-1)
    own_squares, own_freedom = (np.bincount(groups, each)[groups] for each in (squares, freedom))
    return (own_squares + _POOLING * of_kind[kinds]) / (own_freedom + _POOLING)
