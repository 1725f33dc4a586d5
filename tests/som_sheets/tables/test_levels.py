import random

import pytest

from som_sheets.errors import RefusalError
from som_sheets.tables.values import levels
from tests.som_sheets.tables.tables import column, entries, measures, of_columns


def category(cells, like=None):
    return column(of_columns({"x": measures(len(cells)), "v": cells}, like), "v")


@pytest.mark.parametrize(
    ("scale", "others"),
    [
        (["Never", "Rarely", "Sometimes", "Often", "Always"], []),
        (["Strongly Disagree", "Disagree", "Neutral", "Agree", "Strongly Agree"], ["Don't know"]),
        (["Very unsatisfied", "Somewhat satisfied", "Very satisfied"], []),
        (["LOW", "MEDIUM", "HIGH"], []),
        (["Mai", "A volte", "Spesso", "Sempre"], []),
        (["不満", "普通", "満足", "非常に満足"], []),
        (["Under 18", "18-24", "25-29", "30 to 64", "65+"], ["Prefer not to say"]),
        (["None", "1 – 2", "3 – 9", "10 or more"], []),
        (["< $5,000", "$5,000 - $20k", "$20k - $1.5M", "> $1.5M"], []),
        (["0", "1", "2", "3+"], []),
        (["10代", "20代", "30代", "100代"], []),
        (["1 - Poor", "2 - Fair", "3 - Good"], []),
        ([], ["Blue", "Green", "Red"]),
        ([], ["1-2 years", "3-4 years", "6 months"]),
        ([], ["1-5", "2-9", "3-4"]),
        ([], ["Team 1", "Team 2", "Team 10"]),
    ],
)
def test_ordered_answers_keep_their_order(scale, others):
    cells = (scale + others) * 4
    random.Random(0).shuffle(cells)
    found = category(cells)
    assert (found.levels, found.ordered, entries(found)) == (scale + others, len(scale), cells)


@pytest.mark.parametrize("answers", [["YES", "NO"], ["SI", "NO"], ["OUI", "NON"], ["LOW", "HIGH"]])
def test_na_beside_answers_in_capitals_is_blank(answers):
    assert category([*answers, "NA"] * 4).blanks == 4


@pytest.mark.parametrize("long", ["Food, drink and snacks", "Art, Music, Film"])
def test_an_option_with_a_comma_is_one_option_also_in_new_rows(long):
    rng = random.Random(0)
    ticked = [sorted(rng.sample(["Price", "Speed", long], rng.randint(1, 3))) for _ in range(40)]
    cells = [", ".join(rng.sample(each, len(each))) for each in ticked]
    table = of_columns({"x": measures(40), "v": cells})
    assert entries(column(table, "v")) == ticked
    assert entries(category([f"Speed, {long}"], table.recipe)) == [[long, "Speed"]]


def test_a_category_with_too_many_levels_is_refused(monkeypatch):
    monkeypatch.setattr(levels, "MAX_LEVELS", 20)
    columns = {"x": measures(21), "id": [f"K{at}" for at in range(21)]}
    with pytest.raises(RefusalError, match="Column B has 21 different values"):
        of_columns(columns, overlay=["id"])
