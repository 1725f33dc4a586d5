import numpy as np
import pandas as pd
import pytest

from tests.som_sheets.segments.naming.generated import mapped, purchases
from tests.som_sheets.tables.tables import column, entries, names, of_columns


def customers_of(lines, analysis):
    dates = pd.to_datetime(lines.Date)
    by_customer = lines.assign(ago=(dates.max() - dates).dt.days).groupby("Customer", sort=False)
    found = by_customer.agg(
        spend=("Amount", "sum"),
        baskets=("Amount", "size"),
        last=("ago", "min"),
        first=("ago", "max"),
    )
    return found.assign(segment=analysis.placement.segments)


def test_the_trades_words_are_true_and_the_spend_adds_up():
    seen = set()
    for seed, count in enumerate([4, 6, 8, 8, 15, 24]):
        lines = purchases(seed, days=720)
        analysis = mapped(lines, count, group_by="Customer")
        all_ = customers_of(lines, analysis)
        assert (
            entries(column(analysis.table, "Days since first purchase")) == all_["first"].tolist()
        )
        gap = ((all_["first"] - all_["last"]) / (all_.baskets - 1)).loc[lambda x: x > 0].median()
        is_lapsed = all_["last"] > max(3 * gap, all_["first"].max() / 4)
        meanings = {
            "best": (all_.spend > all_.spend.quantile(2 / 3)) & ~is_lapsed,
            "loyal": (all_.baskets >= 4) & ~is_lapsed,
            "new": all_["first"] <= min(180, all_["first"].max() / 4),
            "lapsed": is_lapsed,
            "active": all_["last"] <= np.clip(gap, 30, 90),
            "one-time": all_.baskets == 1,
            "repeat": all_.baskets > 1,
        }
        spend = all_.groupby("segment").spend.agg(["sum", "mean", "median"])
        for segment in analysis.segments:
            assert segment.spend == pytest.approx(spend["sum"][segment.id])
            assert segment.spend_share == pytest.approx(segment.spend / lines.Amount.sum())
            words = set(segment.name.lower().split()) & set(meanings)
            seen |= words
            for word in words:
                assert meanings[word][all_.segment == segment.id].mean() >= 2 / 3, segment.name
            assert {term.word for term in segment.terms} == words
            for term in segment.terms:
                if term.word != "loyal":
                    holds = meanings[term.word]
                    assert term.total == holds.sum()
                    assert term.own == holds[all_.segment == segment.id].sum()
                if term.word == "lapsed":
                    days = int(term.meaning.split()[-2])
                    assert (all_["last"] > days).equals(is_lapsed)
            if words and "best" not in words and "," not in segment.name:
                fits = np.logical_and.reduce([meanings[word] for word in words])
                is_few = (all_.segment[fits] == segment.id).mean() < 0.5
                assert segment.name.startswith("Some ") == is_few
            if "best" in words:
                assert spend["mean"].idxmax() == spend["median"].idxmax() == segment.id
    assert seen >= set(meanings) - {"active"}  # which has a test of its own


def test_in_a_few_days_nobody_is_new_lapsed_or_loyal():
    found = mapped(purchases(0, days=6), 8, group_by="Customer").segments
    words = {word for each in found for word in each.name.lower().split()}
    assert "one-time" in words
    assert words.isdisjoint({"new", "lapsed", "loyal", "active"})


def test_days_since_a_purchase_are_given_in_days():
    for segment in mapped(purchases(1, days=720), 15, group_by="Customer").segments:
        assert "days since" not in segment.name.lower()


def test_a_table_without_a_roll_up_has_no_spend():
    spend = np.random.default_rng(0).lognormal(size=50).round(2).tolist()
    found = mapped({"Total spend": spend, "Baskets": [1, 2.5] * 25}, 2).segments
    assert [(each.spend, each.spend_share) for each in found] == [(None, None)] * 2


def test_the_first_purchase_is_shown_and_trained_on_only_by_choice():
    lines = purchases(0, days=100, n_customers=30).to_dict("list")
    table = of_columns(lines, group_by="Customer")
    first = column(table, "Days since first purchase")
    assert (first.role, first.trained) == ("overlay", False)
    chosen = of_columns(
        lines, group_by="Customer", column_settings=[{"column": first.name, "role": "number"}]
    )
    assert column(chosen, first.name).trained
    saved = [each for each in table.recipe.rolled_columns if each.name != first.name]
    older = table.recipe.model_copy(update={"rolled_columns": saved})
    assert names(of_columns(lines, older)) == [each.name for each in saved]


def test_only_recent_buyers_are_active_though_others_have_not_lapsed():
    rng = np.random.default_rng(0)
    lasts = rng.integers(0, 20, 300) + np.repeat([0, 170, 650], 100)
    lines = pd.DataFrame(
        [
            (f"C{at}", f"{pd.Timestamp('2025-12-31') - pd.Timedelta(days=ago):%Y-%m-%d}", amount)
            for at, last in enumerate(lasts.tolist())
            for ago, amount in ((last, 19.5), (last + 200, 25.5))
        ],
        columns=["Customer", "Date", "Amount"],
    )
    analysis = mapped(lines, 3, group_by="Customer")
    medians = customers_of(lines, analysis).groupby("segment")["last"].median().sort_values()
    terms = [analysis.segments[id_ - 1].terms for id_ in medians.index]
    assert [[term.word for term in own] for own in terms] == [["active"], [], ["lapsed"]]
    assert terms[0][0].meaning == "bought within 90 days"
