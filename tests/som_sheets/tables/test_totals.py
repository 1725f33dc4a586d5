from statistics import mean

import numpy as np
import pytest

from local_sheets.cells import CellError, Formula
from tests.som_sheets.tables.tables import (
    HEADER,
    as_rows,
    customers,
    left_out,
    measures,
    of_columns,
    roles,
    said,
)

DATA = customers()
TOTAL = "a total or average of other rows"


def summed(name, rows, how=sum):
    return [name, *(round(how([row[at] for row in rows]), 2) for at in (1, 2))]


@pytest.mark.parametrize("name", ["Total", "Gesamt:", "合計", "Yhteensä", ""])
def test_a_last_row_of_sums_is_left_out_whatever_its_name(read, name):
    table = read([HEADER, *DATA, summed(name, DATA)])
    assert (as_rows(table), left_out(table)) == (DATA, {TOTAL: [14]})
    assert said(table.notices, "total", "row 14")


def test_formulas_are_read_by_their_results(read):
    _, spend, visits = summed("", DATA)
    last = ["Total", Formula("=SUM(B2:B13)", spend), Formula("=SUM(C2:C13)", visits)]
    assert left_out(read([HEADER, *DATA, last])) == {TOTAL: [14]}


@pytest.mark.parametrize("result", [0, CellError("#ERROR!")])
def test_a_total_whose_formulas_were_never_worked_out_is_left_out(read, result):
    last = ["Total", Formula("=SUM(B2:B13)", result), Formula("=SUM(C2:C13)", result)]
    assert left_out(read([HEADER, *DATA, last])) == {TOTAL: [14]}


def test_a_total_may_come_first(read):
    assert left_out(read([HEADER, summed("All shops", DATA), *DATA])) == {TOTAL: [2]}


@pytest.mark.parametrize("place", [0, 5, 12])
def test_a_customer_named_total_is_kept(read, place):
    rows = [*DATA[:place], ["Total", 412.5, 23, "West"], *DATA[place:]]
    table = read([HEADER, *rows, summed("Total", rows)])
    assert (as_rows(table), left_out(table)) == (rows, {TOTAL: [15]})
    assert as_rows(read([HEADER, *rows])) == rows


@pytest.mark.parametrize("name", ["Subtotal", "Välisumma"])
def test_subtotals_and_their_grand_total_are_left_out(read, name):
    blocks = DATA[:2], DATA[2:7], DATA[7:]
    rows = [row for block in blocks for row in (*block, summed(name, block))]
    table = read([HEADER, *rows, summed("Kaikki", DATA)])
    assert (as_rows(table), left_out(table)) == (DATA, {TOTAL: [4, 10, 16, 17]})


def test_summary_rows_below_the_table_are_left_out(read):
    kinds = {"Total": sum, "Average": mean, "Min": min, "Max": max}
    table = read([HEADER, *DATA, *(summed(name, DATA, how) for name, how in kinds.items())])
    assert as_rows(table) == DATA


def test_a_total_that_is_out_of_date_is_still_a_total(read):
    assert as_rows(read([HEADER, *DATA, summed("Total", DATA[:-2])])) == DATA


def test_a_weighted_average_is_known_by_its_name_and_its_place_in_the_middle(read):
    rows = [[f"Town {chr(65 + at)}", *measures(12, seed=at)] for at in range(20)]
    middle = [mean(row[at] for row in rows[:16]) for at in range(1, 13)]
    assert as_rows(read([["Nationwide", *middle], *rows])) == rows


def test_the_word_total_does_not_turn_a_column_of_ids_into_text(read):
    rows = [[at + 1, *row[1:]] for at, row in enumerate(DATA)]
    table = read([HEADER, *rows, summed("Total", rows)])
    assert (as_rows(table), roles(table)["name"]) == (rows, "label")


def test_a_huge_customer_is_no_total(read):
    rows = [*DATA, ["Shop Zz", 1e6, 900, "West"]]
    assert as_rows(read([HEADER, *rows])) == rows


def test_the_user_can_keep_a_total(read):
    assert not read([HEADER, *DATA, summed("Total", DATA)], keep_rows=["total"]).left_out


def test_a_total_that_was_sorted_in_among_its_rows_is_left_out(read):
    assert as_rows(read([HEADER, *DATA[:5], summed("Total", DATA), *DATA[5:]])) == DATA


@pytest.mark.parametrize("seed", range(3))
def test_among_very_many_counts_a_few_add_up_by_chance_and_make_no_total(seed):
    counts = np.random.default_rng(seed).lognormal(1, 1, (1000, 10)).round() + 1
    counts[:5, 0] = counts[:5, 1:].sum(axis=1)
    assert not of_columns({f"gene {at}": it for at, it in enumerate(counts.tolist())}).left_out
