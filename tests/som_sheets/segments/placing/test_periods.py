import numpy as np
import pandas as pd
import pytest

import som_sheets
from som_sheets.segments.placing.earlier import Earlier
from som_sheets.tables.transactions.period import without_strays
from tests.shared_files import shared_file
from tests.som_sheets.cli.test_commands import invoke, reply_of
from tests.som_sheets.segments.placing.shop import as_rows, assert_rolled_up, between, sales, window
from tests.som_sheets.segments.tables import add, listed

LINES = sales()
YEAR, JANUARY = between(LINES, last="2025-12-31"), between(LINES, "2026-01-01", "2026-01-31")
MARCH = between(LINES, "2026-03-01")


@pytest.fixture(scope="module")
def result():
    return som_sheets.analyze(YEAR, group_by="Customer")


def refused(result, table, **options):
    with pytest.raises(som_sheets.RefusalError) as caught:
        result.place(table, **options)
    return caught.value


def with_stray(lines, day):
    stray = lines.iloc[[40]].assign(Order="Stray", Date=pd.Timestamp(day))
    return pd.concat([lines, stray], ignore_index=True)


def as_format_1(lines, *, has_rows=True):
    """A result that saved neither its period nor a baseline."""
    result = som_sheets.analyze(lines, group_by="Customer")
    result._model.recipe.period = result._model.baseline = None
    if not has_rows:
        result._earlier = Earlier("Segments", None)
    return result


@pytest.mark.parametrize(("seed", "mapped_days"), [(1, 30), (2, 91), (3, 200), (4, 365)])
def test_a_longer_table_is_cut_to_the_window_that_ends_at_its_newest_purchase(seed, mapped_days):
    lines = sales(seed)
    mapped = between(lines, last=lines["Date"].min() + pd.Timedelta(days=mapped_days))
    placed = som_sheets.analyze(mapped, group_by="Customer").place(lines.sample(frac=1))
    inside = window(lines, mapped)
    assert_rolled_up(placed.rows, inside)
    assert f"to {lines['Date'].max():%Y-%m-%d}" in " ".join(placed.notices)
    assert set(placed.left_out.index) == set(lines.index) - set(inside.index)
    assert set(placed.left_out["Reason"]) == {"a line outside the period"}


@pytest.mark.parametrize("overlap", [0, 1, 333, len(YEAR)])
def test_history_is_added_without_counting_a_line_twice(result, overlap):
    both = pd.concat([YEAR, JANUARY])
    placed = result.place(both.iloc[len(YEAR) - overlap :], history=YEAR)
    assert_rolled_up(placed.rows, window(both, YEAR))
    assert len(placed.aligned) == len(JANUARY) + overlap
    old = placed.rows[placed.rows["Source table"] == "history"]
    assert list(YEAR["Customer"].iloc[old["Source row"] - 2]) == list(old["Customer"])


def test_a_history_may_be_several_files_in_other_notations(result, tmp_path):
    YEAR[YEAR.columns[::-1]].to_csv(
        tmp_path / "year.csv", sep=";", decimal=",", date_format="%d.%m.%Y", index=False
    )
    since = between(LINES, "2025-12-15", "2026-03-03").drop(columns="Email")
    placed = result.place(MARCH, history=[since, tmp_path / "year.csv"])
    assert_rolled_up(placed.rows, window(LINES, YEAR))
    assert "Amount" in refused(result, MARCH, history=YEAR.drop(columns="Amount")).message


@pytest.mark.parametrize(
    "lines",
    [JANUARY, between(LINES, "2025-12-01", "2025-12-31"), between(YEAR, last="2025-03-01"),
     between(LINES, "2025-09-01"), JANUARY[:1], with_stray(JANUARY, "2019-01-01")],
)  # fmt: skip
def test_a_much_shorter_period_is_refused(result, lines):
    refusal = refused(result, lines)
    assert (refusal.code, "history=" in refusal.message) == ("short_period", True)


def test_months_that_are_missing_between_the_tables_are_told_or_refused(result):
    assert "no purchases from 2026-01-01" in " ".join(result.place(MARCH, history=YEAR).notices)
    later = MARCH.assign(Date=MARCH["Date"] + pd.Timedelta(days=120))
    assert refused(result, later, history=YEAR).code == "short_period"


def test_any_customers_of_the_mapped_table_keep_their_results(result):
    rng, rows = np.random.default_rng(0), result.rows.set_index("Customer")
    for count in [1] * 10 + [3, 3, 10, 100, len(rows)]:
        some = rng.choice(rows.index, count, replace=False)
        placed = result.place(YEAR[YEAR["Customer"].isin(some)])
        shown = ["Segment", "Distance", "Total spend", "Days since last purchase"]
        got = placed.rows.set_index("Customer").loc[some, shown]
        pd.testing.assert_frame_equal(got, rows.loc[some, shown], check_dtype=False)
        assert placed.changes.lapsed == 0


@pytest.mark.parametrize("day", ["2062-01-05", "2026-09-01", "2015-06-01", "1971-02-03"])
def test_a_stray_date_moves_no_window(result, day):
    placed = result.place(with_stray(LINES, day))
    assert_rolled_up(placed.rows, window(LINES, YEAR))
    assert f"D{len(LINES) + 2}" in " ".join(placed.notices)

    mapped = som_sheets.analyze(with_stray(YEAR, day), group_by="Customer")
    again = mapped.place(with_stray(YEAR, day))
    pd.testing.assert_frame_equal(again.rows.drop(columns="Previous segment"), mapped.rows)
    assert mapped.place(LINES).changes.period == result.place(LINES).changes.period


def test_an_even_flow_of_days_has_no_strays():
    rng = np.random.default_rng(0)
    tables = [np.sort(rng.integers(0, 400, size)) * 1.0 for size in rng.integers(1, 300, 500)]
    assert np.mean([len(without_strays(days)) < len(days) for days in tables]) < 0.02


def test_a_seasonal_shop_places_its_own_table_and_its_next_years():
    lines = sales(5, days=3 * 365)
    lines = lines[lines["Date"].dt.month.between(5, 9)]
    mapped = between(lines, last="2026-12-31")
    result = som_sheets.analyze(mapped, group_by="Customer")
    assert_rolled_up(result.place(mapped).rows, mapped)
    assert_rolled_up(result.place(lines).rows, window(lines, mapped))


@pytest.mark.parametrize("has_rows", [True, False])
def test_a_result_without_a_saved_period_infers_it(has_rows):
    result = as_format_1(YEAR, has_rows=has_rows)
    assert_rolled_up(result.place(YEAR).rows, YEAR)
    assert_rolled_up(result.place(LINES).rows, window(LINES, YEAR))
    both = pd.concat([YEAR, JANUARY])
    assert_rolled_up(result.place(JANUARY, history=YEAR).rows, window(both, YEAR))
    assert refused(result, JANUARY).code == "short_period"


def test_an_inferred_period_goes_by_the_baskets_where_recency_tells_little():
    weeks = pd.date_range("2025-01-01", periods=60, freq="W")
    rng = np.random.default_rng(0)
    lines = [(f"K{who}", day) for day in weeks for who in range(30) if rng.random() < 0.8]
    lines = pd.DataFrame(lines, columns=["Customer", "Date"]).assign(
        Order=lambda it: "O" + it.index.astype(str), Amount=rng.lognormal(3, 1, len(lines)).round(2)
    )
    mapped = between(lines, "2025-07-01", "2025-12-31")
    result = as_format_1(mapped)
    assert refused(result, between(lines, "2026-01-01", "2026-02-05")).code == "short_period"
    assert_rolled_up(result.place(lines).rows, window(lines, mapped))


def test_a_history_needs_a_dated_roll_up():
    result = som_sheets.analyze(YEAR.drop(columns="Date"), group_by="Customer")
    assert refused(result, JANUARY, history=YEAR).code == "no_period"


def test_cdnow_is_followed_from_1997_to_june_1998():
    names = ["Id", "Customer", "Date", "CDs", "Amount"]
    lines = pd.read_csv(
        shared_file("data/CDNOW_sample.txt"), sep=r"\s+", names=names, dtype={1: str}
    )
    lines = lines.assign(Date=pd.to_datetime(lines["Date"].astype(str))).drop(columns="Id")
    mapped = between(lines, last="1997-12-31")
    result = som_sheets.analyze(mapped, group_by="Customer", amount="Amount", quantity="CDs")
    inside = between(lines, "1997-07-01").assign(Order=lambda it: it.index)
    lapsed = set(mapped["Customer"]) - set(inside["Customer"])
    for placed in result.place(lines), result.place(between(lines, "1998"), history=mapped):
        assert_rolled_up(placed.rows, inside)
        assert set(placed.lapsed["Customer"]) == lapsed
    assert refused(result, between(lines, "1998")).code == "short_period"


def test_a_spreadsheet_offers_the_mapped_tab_and_those_placed_since(service):
    def prepare(**options):
        body = {"spreadsheet_id": service.book.id, "job": "place", **options}
        return (
            service.app.test_client().post("/v1/prepare", json=body, headers=service.headers).json
        )

    year, january = add(service, as_rows(YEAR), "2025"), add(service, as_rows(JANUARY), "January")
    service.run("analyze", **year, group_by="Customer")
    (offer,) = service.refusal("place", **january)["alternatives"]
    assert offer["label"] == "Add the lines of 2025"
    assert prepare(**january)["problem"]["alternatives"] == [offer]
    assert prepare(**january, **offer["options"])["problem"] is None
    service.run("place", **january, history="2025")

    rest = add(service, as_rows(between(LINES, "2026-02-01")), "Spring")
    offer, _ = service.refusal("place", **rest)["alternatives"]
    assert offer["label"] == "Add the lines of 2025 and January"
    reply = service.run("place", **rest, **offer["options"])
    assert_rolled_up(listed(service, reply), window(LINES, YEAR))
    assert service.refusal("place", **rest, history="2024")["options"] == ["history"]


def test_the_command_adds_a_history_and_never_writes_over_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    YEAR.to_csv("year.csv", index=False)
    JANUARY.to_csv("january.csv", index=False)
    invoke("analyze", "year.csv", "--group-by", "Customer", "--out", "r.xlsx")
    command = "place", "january.csv", "--result", "r.xlsx"
    assert "--history" in invoke(*command).stderr
    command += "--history", "year.csv"
    assert "would overwrite" in invoke(*command, "--out", "year.csv", "--force").stderr
    changes = reply_of(*command, "--out", "p.xlsx")["changes"]
    assert changes["period"]["last_day"] == f"{JANUARY['Date'].max():%Y-%m-%d}"
    assert changes["summary"][0] in invoke(*command).stdout
    counts = np.array(reply_of(*command, "--previous", "p.xlsx")["changes"]["moves"]["counts"])
    assert counts.trace() == counts.sum() > 0


def test_a_history_with_returns_and_guests_adds_up_as_one_table_does():
    lines = pd.read_csv(shared_file("data/online_retail_2010-12-01_to_06.csv"), dtype=str)
    mapped = lines[lines["InvoiceDate"] < "2010-12-04"]
    result = som_sheets.analyze(mapped, group_by="CustomerID")
    whole, added = result.place(lines), result.place(lines[len(mapped) - 1500 :], history=mapped)
    got, expected = (
        it.rows.set_index("CustomerID").sort_index()[["Segment", "Baskets", "Total spend"]]
        for it in (added, whole)
    )
    pd.testing.assert_frame_equal(got, expected)
    assert set(added.lapsed["CustomerID"]) == set(whole.lapsed["CustomerID"])


def undated(lines, chosen):
    return lines.assign(Date=lines["Date"].mask(chosen))


def test_a_line_with_no_date_has_that_of_its_basket(result):
    chosen = LINES["Order"].duplicated() & (np.arange(len(LINES)) % 2 == 0)
    assert_rolled_up(result.place(undated(LINES, chosen)).rows, window(LINES, YEAR))


@pytest.mark.parametrize("seed", range(3))
def test_a_basket_with_no_date_counts_only_if_its_table_lies_inside_the_period(seed):
    lines = sales(seed)
    is_lost = lines["Order"].isin(lines["Order"].drop_duplicates()[5:-5:9])
    is_old, shown = lines["Date"] < "2026", undated(lines, is_lost)
    result = som_sheets.analyze(shown[is_old], group_by="Customer")
    again = result.place(shown[is_old]).rows.drop(columns="Previous segment")
    pd.testing.assert_frame_equal(again, result.rows)

    inside = shown.loc[window(lines[~is_lost], shown[is_old]).index]
    placed = result.place(shown)
    assert_rolled_up(placed.rows, inside)
    assert set(placed.left_out.index[placed.left_out["Reason"].str.contains("no date")]) == set(
        lines.index[is_lost]
    )
    assert set(lines[is_old]["Customer"]) - set(inside["Customer"]) == set(
        placed.lapsed["Customer"]
    )
    placed = result.place(shown[~is_old], history=shown[is_old])
    assert_rolled_up(placed.rows, pd.concat([inside, shown[is_lost & ~is_old]]))
