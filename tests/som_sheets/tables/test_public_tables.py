"""Public tables, read with no options. The expected roles are model-labelled."""

import numpy as np
import pandas as pd
import pytest

from som_sheets.tables.files import read_file
from som_sheets.tables.options import TableOptions
from som_sheets.tables.reading import read_table
from tests.shared_files import shared_file
from tests.som_sheets.tables.tables import as_rows, column

RETAIL = "online_retail_2010-12-01_to_06.csv"
CDNOW = "CDNOW_sample.txt"
# Header row, rows read, rows mapped, and the first letter of each column's role.
READINGS = {
    "animals_som_pak.dat": (None, 16, 16, "n" * 13 + "l"),
    "animals.csv": (1, 16, 16, "l" + "n" * 13),
    "zoo.data": (None, 101, 101, "l" + "n" * 16 + "c"),
    "penguins.csv": (1, 344, 342, "ccnnnnco"),
    "wine.csv": (None, 178, 178, "n" * 13 + "c"),
    "wholesale_customers.csv": (1, 440, 440, "ccnnnnnn"),
    "mall_customers.csv": (1, 200, 200, "lcnnn"),
    RETAIL: (1, 14_022, 14_022, "llindnlc"),
    "telco_customer_churn.csv": (1, 7043, 7043, "lccccn" + "c" * 12 + "nno"),
    "worldbank_fertility_rate.csv": (5, 264, 254, "llii" + "n" * 56 + "ii"),
    "SSDSE-C-2025.csv": (2, 48, 47, "lll" + "n" * 226),
    "btw17_strukturdaten.csv": (9, 316, 299, "cll" + "n" * 48 + "i"),
    "starbucks_survey_google_forms.csv": (1, 122, 122, "d" + "c" * 11 + "n" * 7 + "cc"),
    "financial_sample.xlsx": (1, 700, 700, "cccc" + "n" * 8 + "diii"),
    "marketing_campaign.csv": (1, 2240, 2240, "lnccnnnd" + "n" * 12 + "c" * 6 + "iio"),
    "bank-additional.csv": (1, 4119, 4119, "n" + "c" * 9 + "nnnnc" + "n" * 5 + "o"),
    CDNOW: (None, 6919, 6919, "lldnn"),
    "online_shoppers_intention.csv": (1, 12_330, 12_330, "n" * 10 + "c" * 7 + "o"),
}


def read(name, like=None, **options):
    return read_table(read_file(shared_file(f"data/{name}")), TableOptions(**options), like)


@pytest.mark.parametrize("name", READINGS)
def test_header_rows_and_roles(name):
    table = read(name)
    letters = "".join(each.role[0] for each in table.columns)
    assert (table.header_row, table.rows_read, len(table.source_rows), letters) == READINGS[name]
    assert (table.suggestion is not None) == (name in (RETAIL, CDNOW))
    assert as_rows(read(name, table.recipe)) == as_rows(table)


def test_the_retail_sample_rolls_up_to_its_reference_figures():
    table = read(RETAIL, group_by="CustomerID")
    found = table.reconciliation
    parts = {part.code: part for part in found.parts}
    assert parts["purchases"].what == "Purchases of 373 customers"
    assert parts["purchases"].amount == pytest.approx(180_601.97, abs=0.005)
    assert parts["no_customer"].lines == 4195
    assert sum(part.lines for part in found.parts) == found.source.lines == 14_022
    assert sum(part.amount for part in found.parts) == pytest.approx(found.source.amount)

    lines = pd.read_csv(shared_file(f"data/{RETAIL}"))
    net = (lines.Quantity * lines.UnitPrice).groupby(lines.CustomerID).sum()
    assert np.sort(column(table, "Total spend").values) == pytest.approx(np.sort(net[net > 0.01]))
    assert found.total == pytest.approx(parts["purchases"].amount + parts["returns"].amount)


def test_a_result_saved_without_a_method_takes_no_returns_off():
    recipe = read(RETAIL, group_by="CustomerID").recipe.model_copy(update={"method": None})
    table = read(RETAIL, recipe)
    assert len(table.source_rows) == 373
    assert np.median(column(table, "Mean basket value").values) == pytest.approx(273.30, abs=0.005)


def test_cdnow_rolls_up_to_its_reference_figures():
    found = read(CDNOW, group_by="A").reconciliation
    assert (found.groups, found.total) == (2357, pytest.approx(244_091.94))
