"""What was found, in plain sentences."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from som_core.arrays import Floats
from som_sheets.segments.importance import most_important
from som_sheets.segments.report.figures import Digits, percent
from som_sheets.segments.result import Agreement, Amounts, Analysis, Driver, Outcome, Overlay
from som_sheets.segments.wording import rows_in_words, sentences
from som_sheets.text import counted, listed, quoted, short

_STABLE, _FAIRLY_STABLE = 0.8, 0.6  # adjusted Rand index
_STEADY_COUNT = 0.75  # the share of repeat runs
_FIRM = 0.6  # a segment's Jaccard index, under which Hennig (2007) would not trust it
_EASY, _PARTLY = 0.8, 0.6  # AUC
_TOP_SHARE = 0.2
_FLAGS = re.compile(r" \(--[a-z][^()]*\)")
_VERDICTS = {
    "strong": "can be predicted well",
    "moderate": "can be predicted fairly well",
    "weak": "can be predicted only weakly",
    "unpredictable": "is unpredictable from these columns",
}
_DIRECTIONS = {
    "rises": "rises with {}",
    "falls": "falls with {}",
    "peaks": "peaks at middling",
    "dips": "dips at middling",
}


def named(name: str) -> str:
    return f"“{short(name, 44, keep_end=True)}”"


def without_flags(sentence: str) -> str:
    """A tab is also read by those who never saw a command line."""
    return _FLAGS.sub("", sentence)


def _segment(number: int, names: Sequence[str]) -> str:
    return f"segment {number}" + (f" ({short(names[number - 1], 60)})" if names else "")


def scope(analysis: Analysis) -> str:
    table = analysis.table
    has_lines = bool(table.reconciliation and table.reconciliation.parts)
    rows = rows_in_words(table) + f" from {table.rows_read:,} lines" * has_lines
    columns = counted(len(analysis.planes), "column")
    guide = f" guided by {named(outcome.name)}" if (outcome := _guide(analysis)) else ""
    text = f"{rows}, compared on {columns} with a self-organizing map{guide}."
    if unusual := int(analysis.placement.unusual.sum()):
        text += f" {counted(unusual, 'row')} {'is' if unusual == 1 else 'are'} unusual: see Method."
    return text


def _guide(analysis: Analysis) -> Outcome | None:
    """An unpredictable outcome has no part in the map."""
    outcome = analysis.outcome
    return outcome if outcome and outcome.verdict != "unpredictable" else None


def findings(analysis: Analysis, names: Sequence[str]) -> Iterator[str]:
    """The first is the headline. `names` are the segments', or none where there is no room."""
    if outcome := analysis.outcome:
        yield outcome_headline(analysis, outcome)
        if _guide(analysis):
            yield from filter(
                None, [outcome_extremes(outcome, names), drivers_sentence(analysis, outcome)]
            )
        yield from _spend(analysis, names)
        yield f"{_structure(analysis)} {_stability(analysis)}".strip()
    else:
        yield _structure(analysis)
        yield from _spend(analysis, names)
        # A roll-up makes overlays of its own, which nobody asked about.
        rolled_up = analysis.table.columns if analysis.table.reconciliation else ()
        computed = {
            column.name for column in rolled_up if not column.letter or column.rule == "tied"
        }
        chosen = [each for each in analysis.overlays if each.summary.name not in computed]
        yield from (overlay_sentences(each, names) for each in chosen[:2])
        last = list(filter(None, [_differences(analysis), _stability(analysis)]))
        if last and (chosen or analysis.table.reconciliation):
            yield " ".join(last)
        elif last:
            yield from (_largest(analysis), *last)
    if analysis.related:
        first, *others = analysis.related
        more = f" So do {counted(len(others), 'more set')}: see Method." * (len(others) > 1)
        more += " So does one more set: see Method." * (len(others) == 1)
        yield f"{listed(map(named, first), 3)} measure one thing, and count as one column.{more}"


def _noun(analysis: Analysis) -> str:
    return "customers" if analysis.table.reconciliation else "rows"


def _structure(analysis: Analysis) -> str:
    count, groups, rows = len(analysis.segments), analysis.n_groups, _noun(analysis)
    if count == 1:
        return f"The {rows} are too much alike to be split: there are no natural groups."
    if analysis.revision:
        return _revised_structure(analysis)
    segments = f"{count} segments" + " asked for" * analysis.count_was_given
    if groups > 1:
        clear, overlap = ("clear, ", "") if analysis.clusters == "clear" else ("", " that overlap")
        start = f"The {rows} form {groups} {clear}natural groups{overlap}"
        if groups == count:
            return f"{start}, and each is a segment."
        return f"{start}, split into {'the ' * analysis.count_was_given}{segments}."
    if outcome := _guide(analysis):
        return f"The {segments} are cut to differ in {named(outcome.name)}."
    if analysis.clusters == "unknown":
        return f"There are too few {rows} to tell whether the {segments} are natural groups."
    if analysis.clusters == "none":
        return f"There are no natural groups: the {segments} are working slices, like age bands."
    return f"The {segments} are a working division of the {rows}, and may cut across groups."


def _revised_structure(analysis: Analysis) -> str:
    origin, groups = named(analysis.revision[0].names[0]), analysis.n_groups
    start = f"These {len(analysis.segments)} segments were revised from {origin}: see Method."
    if any(decision.code == "groups" for decision in analysis.decisions):
        crossing = [str(each.id) for each in analysis.segments if each.other_groups]
        spans = "segment {} spans" if len(crossing) == 1 else "segments {} span"
        overlap = " that overlap" * (analysis.clusters != "clear")
        rest = f", and {spans.format(listed(crossing))} more than one" * bool(crossing)
        return f"{start} The {_noun(analysis)} form {groups} natural groups{overlap}{rest}."
    return start + " There are no natural groups." * (analysis.clusters == "none")


def _stability(analysis: Analysis) -> str:
    if len(analysis.segments) == 1 or analysis.stability is None:
        return ""
    counts, segments = [len(analysis.segments), *analysis.rerun_counts], analysis.segments
    loose = [str(it.id) for it in segments if it.stability is not None and it.stability < _FIRM]
    firm = [str(it.id) for it in segments if str(it.id) not in loose]
    varies = not analysis.count_was_given and analysis.count_stability < _STEADY_COUNT
    number = f"from {min(counts)} to {max(counts)}" if counts[1:] else "often another number"
    if analysis.stability < _FAIRLY_STABLE or not firm:
        into = f", into {min(counts)} to {max(counts)} segments" * (varies and bool(counts[1:]))
        return f"Repeat runs divide them differently{into}, so treat the borders with caution."
    if len(loose) >= len(firm):
        made = f" make {number} segments, and" * (varies and bool(counts[1:]))
        return f"Repeat runs{made} find only {_numbered(firm)} again: the others are not firm."
    alike = "much the same" if analysis.stability >= _STABLE else "roughly similar"
    if varies:
        rest = f", though {number} of them"
    else:
        usually = "usually " * (analysis.count_stability < 1)
        rest = f", and {usually}as many" * (not analysis.count_was_given)
    least = f" Least firm: {_numbered(loose)}." * bool(loose)
    return f"Repeat runs find {alike} segments{rest}.{least}"


def _numbered(ids: Sequence[str]) -> str:
    return f"segment{'s' * (len(ids) > 1)} {listed(ids, 8)}"


def _largest(analysis: Analysis) -> str:
    first, second, *_ = analysis.segments
    which = "The largest is" if first.rows > second.rows else "None is larger than"
    return f"{which} {quoted(first.name)}, with {percent(first.share)} of the rows."


def _differences(analysis: Analysis) -> str:
    if len(analysis.segments) == 1 or len(analysis.planes) <= 3:
        return ""
    names = (analysis.planes[index].name for index in most_important(analysis.importance, 3))
    return f"The segments differ most in {listed(map(quoted, names))}."


def _spend(analysis: Analysis, names: Sequence[str]) -> Iterator[str]:
    top = max(analysis.segments, key=lambda segment: segment.spend_share or 0)
    if top.spend_share and len(analysis.segments) > 1:
        yield (
            f"S{_segment(top.id, names)[1:]} brings in most: {percent(top.spend_share)} of all "
            f"spend, from {percent(top.share)} of the customers."
        )


def cautions(analysis: Analysis) -> Iterator[str]:
    """What changes the meaning of the findings, the gravest first."""
    table, told = analysis.table, ("no_clusters", "too_few_to_tell", "related", "agreeing")
    yield from sentences(notice for notice in analysis.notices if notice.code not in told)
    if left_out := sum(len(part.rows) for part in table.left_out):
        rows = counted(left_out, "line" if table.reconciliation else "row")
        is_known = not table.reconciliation or bool(table.reconciliation.parts)
        share = f" ({percent(left_out / table.rows_read)})" * is_known
        yield f"{rows}{share} {'was' if left_out == 1 else 'were'} left out: see the Left out tab."
    yield from map(without_flags, table.notices)


def outcome_title(outcome: Outcome | Amounts) -> str:
    """For a column of its rates or averages."""
    name = short(outcome.name, 24, keep_end=True)
    if outcome.kind == "rate":
        return f"{name}: {short(outcome.level, 16)}" if outcome.level else f"{name} rate"
    return f"Mean {name}"


def outcome_headline(analysis: Analysis, outcome: Outcome) -> str:
    score = f"{'AUC' if outcome.kind == 'rate' else 'R²'} {outcome.score:z.2f}"
    score += " on the newest rows" * bool(outcome.newest_by)
    start = f"{named(outcome.name)} {_VERDICTS[outcome.verdict]} ({score})"
    if outcome.verdict == "unpredictable" or not outcome.gains:
        return f"{start}. Differences in it between segments may be chance."
    gain = min(outcome.gains, key=lambda gain: abs(gain.share - _TOP_SHARE))
    top = f"the top {percent(gain.share)} of {_noun(analysis)}"
    if np.isnan(gain.captured):
        words = Digits.suiting([gain.mean, outcome.overall]).text
        return f"{start}: {top} average {words(gain.mean)}, against {words(outcome.overall)}."
    cases = f"all the {named(outcome.level)} cases" if outcome.level else "all its cases"
    cases = cases if outcome.kind == "rate" else "its total"
    return f"{start}: {top} hold {percent(gain.captured)} of {cases}."


def outcome_extremes(outcome: Outcome, names: Sequence[str]) -> str:
    subject = "The rate" if outcome.kind == "rate" else "The average"
    return _extremes(subject, outcome.kind, outcome.overall, outcome.per_segment, names)


def drivers_sentence(analysis: Analysis, outcome: Outcome) -> str:
    """Neighbours in rank that go the same way share a verb."""
    effects = []
    for phrase, run in groupby(outcome.drivers[:3], lambda driver: _effect(analysis, driver)):
        effects.append(phrase.replace("{}", listed(map(_driver, run)), 1))
    joined = ", and ".join(filter(None, [", ".join(effects[:-1]), *effects[-1:]]))
    return f"Other things being equal, it {joined}." if effects else ""


def _driver(driver: Driver) -> str:
    others = counted(len(driver.related), "related column")
    return named(driver.column) + f" (and {others})" * bool(driver.related)


def _effect(analysis: Analysis, driver: Driver) -> str:
    if driver.direction == "levels":
        where = short(driver.favoured, 30)
        return f"is highest where {{}} is {where}" if where else "varies with {}"
    plane = analysis.planes[driver.plane]
    is_date = isinstance(plane, Amounts) and plane.kind == "date"
    return _DIRECTIONS[driver.direction].format("later" if is_date else "higher") + " {}"


def overlay_sentences(overlay: Overlay, names: Sequence[str]) -> str:
    summary, said = overlay.summary, []
    if overlay.agreement:
        said.append(f"{named(summary.name)} {_fit(overlay.agreement)}")
    if isinstance(summary, Amounts):
        measure = "rate" if summary.kind == "rate" else summary.statistic.replace("mean", "average")
        subject = f"The {measure}" + f" of {named(summary.name)}" * (not said)
        subject += f" of {named(summary.level)}" if summary.level and said else ""
        said.append(_extremes(subject, summary.kind, summary.overall, summary.per_segment, names))
    return " ".join(said) or f"{named(summary.name)} is drawn on the Maps tab."


def _extremes(subject: str, kind: str, overall: float, values: Floats, names: Sequence[str]) -> str:
    if np.isnan(values).all():
        return f"{subject} is unknown: no mapped row has a value."
    digits = Digits.suiting([overall, *values], kind)
    words = percent if kind == "rate" and not digits.decimals else digits.text
    low, high = int(np.nanargmin(values)), int(np.nanargmax(values))
    if words(values[low]) == words(values[high]):
        return f"{subject} is {words(overall)} in every segment."
    return (
        f"{subject} is {words(overall)} overall, from {words(values[low])} in "
        f"{_segment(low + 1, names)} to {words(values[high])} in {_segment(high + 1, names)}."
    )


def _fit(agreement: Agreement) -> str:
    lift = f"{agreement.lift:.1f} times as common in the likeliest fifth of rows"
    figures = f"(AUC {agreement.auc:.2f}; {lift})"
    if agreement.adjusted_rand >= 0.7:
        return f"matches the grouping closely, though the map never saw it {figures}."
    if agreement.auc >= _EASY:
        return f"is easy to tell from a place on the map, which never saw it {figures}."
    if agreement.auc >= _PARTLY:
        return f"can partly be told from a place on the map, which never saw it {figures}."
    return f"has little to do with a place on the map {figures}."
