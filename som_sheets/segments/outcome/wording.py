"""The decisions on an outcome in sentences, whose fields `segments.wording` fills."""

from som_sheets.segments.result import DecisionCode

OUTCOME_SENTENCES: dict[DecisionCode, str] = {
    "outcome_level": "{column} has {count} levels. What is explained is whether it is {names}.",
    "outcome_ranks": "The answers in {column} count as 1 to {count}, between {names}.",
    "giveaways": "Left out for giving {column} away: {names}. To keep such a column, give it a "
    "role or a weight.",
    "parts": "Left out because, with other columns, {column} can be worked out exactly: {names}. "
    "To keep such a column, give it a role or a weight.",
    "unpredictable": "The other columns do not predict {column} beyond chance, so the segments "
    "were made without regard to it.",
    "trend": "Newer rows by {names} differ from older ones, so how well {column} is predicted "
    "was measured on the newest {rows}, with a model of the older ones.",
    "guided": "The map was trained on each column’s effect on {column}, and on their sum.",
    "cross_fitted": "The rows were split into {count} parts, and each part was scored by effects "
    "that were fitted to the others.",
    "blank_outcomes": "{rows} with no {column}: scored, and not learnt from.",
}
