"""Headers that name an outcome, such as Churn or is_fraud."""

import re
from functools import cache
from typing import Literal

from som_sheets.tables.words import OUTCOME_WORDS, tokens

Likelihood = Literal["sure", "answer", "possible"]  # en.toml tells them apart.
_LIKELIHOODS: tuple[Likelihood, ...] = "sure", "answer", "possible"
_LONGEST = 40  # letters


def outcome_likelihood(header: str) -> Likelihood | None:
    """Every word counts, so Response time and Previous outcome name none. Spacing does not."""
    letters = "".join(tokens(header))
    if len(letters) > _LONGEST:
        return None
    if letters in OUTCOME_WORDS["answer"]:
        return "answer"
    return next((each for each in _LIKELIHOODS if _pattern(each).fullmatch(letters)), None)


@cache
def _pattern(likelihood: Likelihood) -> re.Pattern[str]:
    def any_of(*lists: str) -> str:
        """A lone letter, such as y, names an outcome only as the whole header."""
        listed = {it for name in lists for it in OUTCOME_WORDS[name] if it[1:] or name == "filler"}
        return f"(?:{'|'.join(re.escape(it.replace(' ', '')) for it in sorted(listed))})"

    around = any_of("filler", *_LIKELIHOODS) + "{0,4}"
    return re.compile(around + any_of(likelihood) + around)
