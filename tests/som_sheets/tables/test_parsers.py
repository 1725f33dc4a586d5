"""The two parsers against Python's own formatting, on generated values."""

import random
from datetime import date, datetime, timedelta
from decimal import Decimal

import pytest

from som_sheets.errors import RefusalError
from tests.som_sheets.tables.tables import column, entries, measures, of_columns

EPOCH = datetime(1899, 12, 30)
THIS_YEAR = date.today().year


def values(cells, name="v", like=None, **options):
    table = of_columns({"x": measures(len(cells)), name: cells}, like, blank_codes=[], **options)
    return entries(column(table, name))


@pytest.mark.parametrize("seed", range(60))
def test_numbers_come_back_to_the_last_bit(seed):
    rng = random.Random(seed)
    decimal, group = rng.choice([".,", ".'", ",.", ", ", ",\u202f", (".", ""), (",", "")])
    around = rng.choice(["{}", "${}", "{} €", "CHF {}", "{}%", "{} kg", "£ {}", "{}円"])
    negative = rng.choice(["-{}", "({})", "−{}"])
    places = rng.choice([1, 2, 4, 9, 17])
    exact = [
        Decimal(rng.randrange(-(10 ** rng.randint(1, 9 + places)), 10**9)).scaleb(-places)
        for _ in range(50)
    ]
    marks = str.maketrans({".": decimal, ",": group})
    texts = [around.format(f"{abs(it):,f}".translate(marks)) for it in exact]
    cells = [
        negative.format(text) if it < 0 else text for it, text in zip(exact, texts, strict=True)
    ]
    assert values(cells) == [float(it / 100 if "%" in around else it) for it in exact]


def test_floats_as_python_writes_them_come_back_to_the_last_bit():
    rng = random.Random(0)
    numbers = [rng.gauss(0, 1) * 10 ** rng.randint(-30, 30) for _ in range(2000)]
    assert values(list(map(repr, numbers))) == numbers


@pytest.mark.parametrize(
    "pattern",
    [
        *("%Y-%m-%d", "%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M:%S %p", "%d.%m.%Y", "%d-%b-%Y", "%Y/%m/%d"),
        *("%A, %B %d, %Y", "%Y-%m-%dT%H:%M:%S.%f+02:00", "%Y年%m月%d日 %H:%M", "%Y%m%d"),
        *("%Y-%m-%d %H:%M:%S -0500", "%a, %d %b %Y %H:%M:%S GMT", "%b %d, %Y %I:%M %p PST"),
    ],
)
def test_dates_come_back_as_strptime_reads_them(pattern):
    rng = random.Random(pattern)
    moments = [
        datetime(1950, 1, 1) + timedelta(seconds=rng.randrange(3 * 10**9)) for _ in range(300)
    ]
    cells = [each.strftime(pattern) for each in moments]
    expected = [(datetime.strptime(text, pattern) - EPOCH) / timedelta(1) for text in cells]
    assert values(cells) == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize(
    ("header", "first", "last"),
    [
        ("v", -98, -18),
        ("v", -30, 0),
        ("Expiry", 1, 12),
        ("v", -80, -60),
        ("Date of birth", -99, -90),
    ],
)
def test_years_of_two_digits_get_the_century_that_suits_their_column(header, first, last):
    days = [date(THIS_YEAR + ago, 3, 22) for ago in range(first, last + 1)]
    cells = [f"{day:%d/%m/%y}" for day in days]
    serials = [(day - EPOCH.date()).days for day in days]
    assert values(cells, header, date_order="day_first") == serials
    recipe = of_columns({header: cells}, date_order="day_first").recipe
    assert values(cells[:1], header, recipe) == serials[:1]


def test_a_result_that_saved_no_century_keeps_1930_to_2029():
    recipe = of_columns({"v": ["22/03/28", "22/03/45", "22/03/70"]}, date_order="day_first").recipe
    saved = recipe.model_dump_json(exclude={"columns": {0: {"first_year"}}})
    old = type(recipe).model_validate_json(saved)
    assert values(["22/03/28"], like=old) == [(date(2028, 3, 22) - EPOCH.date()).days]


@pytest.mark.parametrize(
    ("mapped", "same", "other"),
    [("{} kg", "{}kg", "{} lb"), ("${}", "USD {}", "€{}"), ("{} lbs", "{} lb", "{} stone")],
)
def test_another_unit_is_refused_by_name(mapped, same, other):
    recipe = of_columns({"v": [mapped.format(at) for at in (70, 55, 91)]}).recipe
    assert values([same.format(60), 61], like=recipe) == [60, 61]
    with pytest.raises(RefusalError) as caught:
        values([other.format(154)], like=recipe)
    assert caught.value.code == "other_unit"
    assert all(it in caught.value.message for it in ("B2", other.replace("{}", "").strip()))


def test_a_long_column_is_read_alike_from_end_to_end():
    cells = [f"{at}.5" for at in range(45_000)]
    cells[-1], cells[-2], cells[7] = "€1.25", "€2.25", "$3.25"
    expected = [at + 0.5 for at in range(45_000)]
    expected[-1], expected[-2], expected[7] = 1.25, 2.25, None
    assert values(cells) == expected
