"""Products and ratios of a few columns, and which of them would best join a linear fit."""

from collections.abc import Iterator, Sequence

import numpy as np

from som_core.arrays import Flags, Floats, Indices

Monomial = tuple[int, ...]  # its factors in order: a column, or ~column to divide by it

_LEADING = 8  # the most promising columns, which are tried with every other one
_BEST = 3
_COLLINEAR = 1e-12


def columns_in(terms: Sequence[Monomial]) -> list[int]:
    return sorted({max(factor, ~factor) for term in terms for factor in term})


def without_a_factor(term: Monomial) -> Iterator[Monomial]:
    return (term[:at] + term[at + 1 :] for at in range(len(term)))


class Monomials:
    """Of `columns`, which is (n_columns, n_rows) with NaN for a blank."""

    def __init__(self, columns: Floats, most_factors: int, *, divides: bool) -> None:
        self.most_factors, self.blanks = most_factors, np.isnan(columns)
        filled = np.where(self.blanks, 0, columns)
        sizes = np.maximum(abs(filled).max(axis=1), 1e-300)
        filled /= sizes[:, None]
        self.log_sizes = np.append(np.log(sizes), -np.log(sizes[::-1]))
        filled += self.blanks * filled.mean(axis=1, keepdims=True)
        # A negative index finds the inverse. Dividing by 0 gives 0, as IFERROR often does.
        inverses = 1 / np.where(abs(filled) > 1e-12, filled, np.inf)[::-1]
        self.factors = np.vstack([filled, inverses]) if divides else filled

    def design(self, terms: Sequence[Monomial]) -> Floats:
        """A row of ones, then each term less its mean."""
        values = np.array([self.factors[list(term)].prod(axis=0) for term in [(), *terms]])
        values[1:] -= values[1:].mean(axis=1, keepdims=True)
        return values

    def unscaled(self, terms: Sequence[Monomial]) -> Floats:
        """In the proportions that the columns' own units give them."""
        logs = np.array([self.log_sizes[list(term)].sum() for term in terms])
        values = np.array([self.factors[list(term)].prod(axis=0) for term in terms])
        return np.asarray(values * np.exp(logs - logs.max())[:, None])

    def known(self, terms: Sequence[Monomial]) -> Flags:
        return np.asarray(~self.blanks[columns_in(terms)].any(axis=0))

    def promising(
        self, terms: Sequence[Monomial], rows: Indices, weights: Floats, scores: Floats
    ) -> list[Monomial]:
        """The best by a score test, of those that are one factor away from a term or a column."""
        factors, roots = self.factors.take(rows, axis=1), np.sqrt(weights)
        squares, n_columns = factors**2, len(self.blanks)

        def weighted(some: Sequence[Monomial]) -> Floats:
            return np.array([factors[list(term)].prod(axis=0) * roots for term in some])

        basis = np.linalg.qr(weighted([(), *terms]).T)[0].T
        residuals = scores / np.maximum(roots, 1e-9)
        probes = np.vstack([residuals - basis @ residuals @ basis, basis])

        def statistics(own: Floats) -> Floats:
            sums = ((probes[:, None] * own).reshape(-1, len(rows)) @ factors.T) ** 2
            sums, norms = sums.reshape(len(probes), len(own), -1), own**2 @ squares.T
            rest = norms - sums[1:].sum(axis=0)
            return np.asarray(sums[0] / np.where(rest > _COLLINEAR * norms, rest, np.inf))

        alone = statistics(roots[None])[0]
        divides = len(factors) > n_columns
        leaders = np.argsort(-np.maximum(alone, alone[::-1] * divides)[:n_columns])[:_LEADING]
        twins = _most_alike(factors[:n_columns], leaders)
        leading = list(dict.fromkeys([*columns_in(terms), *leaders.tolist(), *twins.tolist()]))
        near = [(), *terms, *(part for term in terms for part in without_a_factor(term))]
        near += [(factor,) for at in leading for factor in (at, ~at)[: 1 + divides]]
        parents = [it for it in dict.fromkeys(near) if len(it) < self.most_factors]
        own = weighted(parents)
        found = statistics(own)
        signed = (found.argmax(axis=1) + n_columns) % (2 * n_columns) - n_columns
        ranked = np.argsort(-found.max(axis=1), kind="stable")[:_BEST]
        best = [_times(parents[at], int(signed[at])) for at in ranked]
        # Ratios fit much by chance, so the best column and the best product are tried as well.
        whole = [at for at, parent in enumerate(parents) if min(parent, default=0) >= 0]
        at, column = divmod(int(found[whole, :n_columns].argmax()), n_columns)
        simple = [(int(alone[:n_columns].argmax()),), _times(parents[whole[at]], column)]
        for some in (whole[:1], whole):
            at, *pair = _best_pair(own[some, None] * factors[leading], probes)
            simple += [_times(parents[some[at]], leading[each]) for each in pair]
        return [term for term in dict.fromkeys(simple + best) if term and term not in terms]


def _most_alike(columns: Floats, chosen: Indices) -> Indices:
    """For each of those columns, the other one that correlates most with it."""
    centred = columns - columns.mean(axis=1, keepdims=True)
    links = abs(centred[chosen] @ centred.T) / (np.linalg.norm(centred, axis=1) + 1e-300)
    links[np.arange(len(chosen)), chosen] = 0
    return np.asarray(links.argmax(axis=1))


def _best_pair(features: Floats, probes: Floats) -> list[int]:
    """Of (n_sets, n_features, n_rows): a set and two of its features, by a joint score test.

    Two that nearly cancel, as sales and cost do, show little one by one. The first probe is the
    residuals, and the others are an orthonormal basis of what is fitted.
    """
    sums, gram = features @ probes.T, features @ features.swapaxes(1, 2)
    norms = gram.diagonal(axis1=1, axis2=2).copy()
    gram -= sums[..., 1:] @ sums[..., 1:].swapaxes(1, 2)
    rest = gram.diagonal(axis1=1, axis2=2)
    sizes = np.sqrt(np.where(rest > _COLLINEAR * norms, rest, np.inf))[..., None]
    first, links = sums[..., :1] / sizes, gram / sizes / sizes.swapaxes(1, 2)
    joint = first**2 + (first.swapaxes(1, 2) - links * first) ** 2 / (1 - links**2).clip(1e-6)
    return list(map(int, np.unravel_index(joint.argmax(), joint.shape)))


def _times(term: Monomial, factor: int) -> Monomial:
    factors = [*term, factor]
    if ~factor in term:
        factors.remove(factor)
        factors.remove(~factor)
    return tuple(sorted(factors))
