"""Which traits go into a segment's name: greedy forward selection among those that are true."""

from collections.abc import Callable, Sequence

import numpy as np

from som_core.arrays import Flags, Floats, Indices
from som_sheets.segments.naming.candidates import Bits, Candidates, best_of_planes
from som_sheets.segments.naming.conditions import Condition, Interval, is_most
from som_sheets.segments.naming.trade import TradeWord

MOST_TRAITS = 3
_ROOM = 46  # characters; only a trait that is needed to tell two segments apart may go past it
_TOO_LONG = 60

# A trait's strength is Youden's J: its share of the segment less its share of other rows.
_NOTABLE = 0.12  # against all other rows, to be named beside another trait
_STRONG = 0.4  # the same, for a second trait that is not needed to tell segments apart
_TELLING = 0.25  # against the other rows that the name so far also fits
_CONFUSED = 0.2  # their share of all the rows that it fits, for it to need another trait
_MISTAKEN = 0.5  # the share of another segment that it fits, for it to need one badly
_SAME_THING = 0.8  # a correlation
_READING_CHARGE = 0.2  # for each unit of a candidate's cost
_REPEAT_CHARGE = 0.4  # so that names keep to one of the columns that measure one thing
_LETTER_CHARGE = 0.005
_ABSENCE_CHARGE = 0.06  # What a segment has says more than what it lacks.
_EXTREME_BONUS = 0.12  # where no other segment has more of it
_FAVOURITE_BONUS = 0.3  # for a first place; people are known by what they like
_SHORTLIST = 4

Describe = Callable[[Condition], tuple[int, bool]]  # its words' length; whether it is an absence


class TraitSelector:
    def __init__(
        self,
        candidates: Candidates,
        segment: int,
        rows: Indices,
        words: Sequence[TradeWord],
        describe: Describe,
    ) -> None:
        """`rows` are all of the segment's. `words` are in its name already."""
        self._all, self._segment, self._rows = candidates, segment, rows
        self._words, self._describe = words, describe
        self.chosen: list[int] = []
        sizes, shares = candidates.sample.sizes, candidates.shares
        # Half by size and half alike, so that neither large nor small segments are overlooked.
        self._sizes = sizes / sizes.sum() + 1 / len(sizes)
        self._others = self._sizes * (np.arange(len(sizes)) != segment)
        self._own = own = shares[:, segment]
        self._strengths = own - shares @ self._others / self._others.sum()
        self._is_true = own >= 2 / 3 - 1e-6  # in the sample; `_best` checks all the rows
        for word in words:
            self._is_true &= ~np.isin(candidates.planes, word.covers)
        is_end = candidates.sides * candidates.ends[:, segment] > 0
        has_most = own >= shares.max(axis=1) - 0.05
        is_extreme = np.where(candidates.is_number[candidates.fields], is_end, has_most)
        is_extreme &= self._strengths >= _TELLING
        bonuses = np.where(
            candidates.places,
            _FAVOURITE_BONUS / candidates.places.clip(1) ** 2,
            _EXTREME_BONUS * is_extreme,
        )
        self._merits = bonuses - _READING_CHARGE * candidates.costs
        self._merits -= _REPEAT_CHARGE * candidates.is_repeat

    @property
    def conditions(self) -> list[Condition]:
        return [self._all.conditions[at] for at in self.chosen]

    @property
    def sides(self) -> dict[int, int]:
        sides = {plane: side for word in self._words for plane, side in word.sides.items()}
        return sides | {trait.field.plane: trait.side for trait in self.conditions}

    def select(self, used: int) -> None:
        """The strongest trait, then those that part the segment from others that share it.

        `used` is the room that the trade's words take.
        """
        if not self._words:
            self._add(self._best(self._strengths + self._merits, self._strengths > 0.01))
        for _ in range(MOST_TRAITS):
            count = len(self.chosen) + len(self._words)
            if not 0 < count < MOST_TRAITS or not self._add(self._next(used, is_second=count == 1)):
                return

    def agree_with(self, rule: Sequence[int]) -> None:
        """A trait takes the rule's threshold where that is true too. None may oppose the rule."""
        every = self._all
        for at in rule:
            is_same = every.planes == every.planes[at]
            self._is_true &= ~is_same | (every.sides * every.sides[at] >= 0)
            condition = every.conditions[at]
            has_like = (is_same & (every.sides == every.sides[at]))[self.chosen].any()
            is_number = isinstance(condition, Interval) and condition.field.kind != "rank"
            if has_like and is_number and is_most(condition.holds(self._rows)):
                self._add(at)

    def tell_from(self, other: int) -> None:
        """One more trait, or another last one, that the other segment has least of."""
        if self.chosen and len(self.chosen) + len(self._words) == MOST_TRAITS:
            self._is_true[self.chosen.pop()] = False
        margins = self._own - self._all.shares[:, other]
        self._add(self._best(margins + self._merits / 4, (margins > 0.01) & self._is_free()))

    def _next(self, used: int, *, is_second: bool) -> int | None:
        sample, parts = self._all.sample, self._parts()
        fitting = np.bitwise_and.reduce(parts)
        fitted = sample.shares(fitting)
        wrong = float(fitted @ self._others)
        confusion = wrong / max(wrong + fitted[self._segment] * self._sizes[self._segment], 1e-9)
        also = sample.shares(self._all.bits & fitting)
        margins = self._own - also @ self._others / max(wrong, 1e-9)
        fields = [None] * len(self._words) + self._all.fields[self.chosen].tolist()
        overlap = np.max(list(map(self._overlap, parts, fields)), axis=0)
        is_new = (overlap < _SAME_THING) & ~self._is_taken()
        is_mistaken = fitted[self._others > 0].max() >= _MISTAKEN
        is_telling = (margins >= (_NOTABLE if confusion > _MISTAKEN else _TELLING)) & (
            confusion >= _CONFUSED
        )
        is_wanted = is_telling & (self._strengths >= (0 if is_mistaken else _NOTABLE))
        is_wanted |= (self._strengths >= _STRONG) & is_second & is_new
        is_wanted &= is_new | self._narrows()
        scores = min(1, 2 * confusion) * margins + self._strengths * (1 - overlap) / 2
        used += sum(self._describe(each)[0] + 2 for each in self.conditions)
        room = _TOO_LONG if is_mistaken else _ROOM
        return self._best(scores + self._merits, is_wanted, _ROOM - used, room - used)

    def _best(
        self, scores: Floats, is_wanted: Flags, room: int = _ROOM, most: float = np.inf
    ) -> int | None:
        """Of the best few planes' best, the one that reads best. It is true of all the rows."""
        while True:
            left = np.where(is_wanted & self._is_true, scores.round(6), -np.inf)
            found = {}
            for at in best_of_planes(left, self._all.planes, _SHORTLIST):
                length, is_absence = self._describe(self._all.conditions[at])
                if length <= most:
                    letters = length + 2 * max(0, length - room)
                    found[at] = left[at] - _LETTER_CHARGE * letters - _ABSENCE_CHARGE * is_absence
            best = max(found, key=found.__getitem__, default=None)
            if best is None or is_most(self._all.conditions[best].holds(self._rows)):
                return best
            self._is_true[best] = False

    def _add(self, at: int | None) -> bool:
        """It takes the place of a wider trait of the same column."""
        if at is None:
            return False
        planes = self._all.planes
        replaced = [at if planes[each] == planes[at] else each for each in self.chosen]
        self.chosen = replaced if at in replaced else [*replaced, at]
        return True

    def _parts(self) -> list[Bits]:
        sample = self._all.sample
        words = [sample.pack(word.holds[sample.rows]) for word in self._words]
        return [*words, *self._all.bits[self.chosen]]

    def _is_taken(self) -> Flags:
        return np.asarray((self._all.planes[:, None] == self._all.planes[self.chosen]).any(axis=1))

    def _narrows(self) -> Flags:
        """The ranges of a number that the name so far bounds on one side only."""
        wide = [c.field.plane for c in self.conditions if isinstance(c, Interval) and c.side]
        return np.asarray((self._all.planes[:, None] == wide).any(axis=1) & (self._all.sides == 0))

    def _is_free(self) -> Flags:
        return ~self._is_taken() | self._narrows()

    def _overlap(self, bits: Bits, field: int | None) -> Floats:
        """How far each candidate repeats a trait: phi, or between numbers Spearman's rho.

        Clusters alone take rho to about 0.75, so two numbers past that measure one thing.
        """
        every, weights = self._all, self._sizes / 2
        is_number = field is not None and every.is_number[field]
        rho = abs(every.correlations[field or 0, every.fields])
        if is_number and every.is_number.all():
            return np.asarray(rho)
        one, each = every.sample.shares(bits) @ weights, every.shares @ weights
        both = every.sample.shares(every.bits & bits) @ weights
        phi = abs(both - one * each) / np.sqrt(
            np.maximum(one * (1 - one) * each * (1 - each), 1e-9)
        )
        return np.asarray(np.where(is_number & every.is_number[every.fields], rho, phi))
