"""How well predictions rank and fit rows that their model did not see."""

import numpy as np
from pydantic import Field, FiniteFloat

from som_core.arrays import Floats, Indices
from som_core.outcomes.scores import auc, r_squared, top_totals
from som_sheets.schemas import Message

STEPS = 10  # of the gains


class Merit(Message):
    rows: int = Field(ge=STEPS)
    score: FiniteFloat  # AUC for a rate, R² for a number
    # For the top tenth of the rows, two tenths, and so on:
    totals: list[FiniteFloat] = Field(min_length=STEPS, max_length=STEPS)  # of the outcome
    least: list[FiniteFloat] = Field(min_length=STEPS, max_length=STEPS)  # the last prediction


class Later(Message):
    """The newest rows by a date, as a fit to the older ones predicted them."""

    column: str
    merit: Merit


def top_counts(n_rows: int) -> Floats:
    return np.rint(np.arange(1, STEPS + 1) / STEPS * n_rows)


def merit_of(
    predicted: Floats,
    outcome: Floats,
    *,
    is_rate: bool,
    within: tuple[Indices, Floats] | None = None,
) -> Merit:
    """`within` has each row's fold and sum, by which it is then ranked only within that fold.

    That is for equal rows in several folds. Their fits differ by chance, and against the rows that
    each left out, so a ranking across folds would be worse than any that a user gets.
    """
    counts, pairs = top_counts(len(outcome)), []
    totals, least = top_totals(predicted, outcome, counts)
    if within:
        (folds, sums), totals = within, np.zeros(STEPS)
        for fold in np.unique(folds):
            own, values = sums[folds == fold], outcome[folds == fold]
            totals += top_totals(own, values, counts / len(outcome) * len(own))[0]
            if is_rate and (n_pairs := values.sum() * (1 - values).sum()):
                pairs.append((auc(own, values > 0), n_pairs))
    if pairs:
        scores, weights = np.transpose(pairs)
        score = float(scores @ weights / weights.sum())
    else:
        score = auc(predicted, outcome > 0) if is_rate else r_squared(predicted, outcome)
    return Merit(rows=len(outcome), score=score, totals=totals.tolist(), least=least.tolist())
