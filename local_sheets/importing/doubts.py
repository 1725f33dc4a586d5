"""Settles what one cell cannot tell: its decimal mark, or whether its day or month comes first."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from local_sheets.a1 import column_name
from local_sheets.importing.column import Column
from local_sheets.importing.errors import FileError


@dataclass(frozen=True)
class Question:
    code: str
    option: str
    doubt: str  # completes "Cell B2 ..."
    answers: dict[str, str]  # each possible answer; completes "... was read with ..."
    remedy: str


@dataclass
class Evidence:
    """What one column says on a question."""

    column: Column
    proofs: dict[str, str] = field(default_factory=dict)  # answer -> a text that allows no other
    doubtful: str | None = None  # a text whose value depends on the answer
    custom: str | None = None  # the answer that is usual for texts written like this
    impossible: str | None = None  # an answer that cannot apply, whatever the option says


def settle(
    question: Question, columns: Sequence[Evidence], option: str | None, notices: list[str]
) -> list[str | None]:
    """Each column's answer: by its own cells, the option, the other columns, or else custom.

    None where nothing depends on it, or the doubtful cells are strays that may stay text.
    """
    proven = {answer for evidence in columns for answer in evidence.proofs}
    customs = {evidence.custom for evidence in columns if evidence.doubtful and evidence.custom}
    answers: list[str | None] = []
    inferred: dict[str, list[int]] = {}
    for evidence in columns:
        answer = None if option == evidence.impossible else option
        if len(evidence.proofs) == 1:
            (answer,) = evidence.proofs
        elif evidence.doubtful and not answer:
            answer = _only(proven - {evidence.impossible}) or evidence.custom or _only(customs)
            if evidence.proofs or not answer:
                raise _ambiguous(question, evidence, evidence.doubtful)
            inferred.setdefault(answer, []).append(evidence.column.index)
        answers.append(answer)
    notices += [
        f"{name_columns(indices)} can be read in two ways and {'were' if indices[1:] else 'was'} "
        f"read with {question.answers[answer]}. {question.option} changes that."
        for answer, indices in inferred.items()
    ]
    return answers


def _only(answers: Collection[str | None]) -> str | None:
    return next(iter(answers)) if len(answers) == 1 else None


def name_columns(indices: Sequence[int]) -> str:
    names = [column_name(index) for index in indices]
    if len(names) > 6:
        names[5:] = [f"{len(names) - 5} more"]
    return f"Columns {', '.join(names[:-1])} and {names[-1]}" if names[1:] else f"Column {names[0]}"


def _ambiguous(question: Question, evidence: Evidence, text: str) -> FileError:
    cell = evidence.column.cell
    clash = " but ".join(
        f"{cell(proof)} has {question.answers[answer]}" for answer, proof in evidence.proofs.items()
    )
    return FileError(
        question.code,
        f"Cell {cell(text)} {question.doubt}, and {clash or 'the rest of the file does not tell'}. "
        f"{question.remedy}",
    )
