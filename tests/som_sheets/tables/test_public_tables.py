"""Public tables, read with no options. The expected roles are model-labelled."""

import numpy as np
import pytest

from local_sheets.importing import import_file
from tests.shared_files import shared_file
from tests.som_sheets.tables.tables import as_rows, column

RETAIL = "online_retail_2010-12-01_to_06.csv"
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
    "telco_customer_churn.csv": (1, 7043, 7043, "lccccn" + "c" * 12 + "nnc"),
    "worldbank_fertility_rate.csv": (5, 264, 254, "llii" + "n" * 56 + "ii"),
    "SSDSE-C-2025.csv": (2, 48, 47, "lll" + "n" * 226),
    "btw17_strukturdaten.csv": (9, 316, 299, "cll" + "n" * 48 + "i"),
    "starbucks_survey_google_forms.csv": (1, 122, 122, "d" + "c" * 11 + "n" * 7 + "cc"),
    "financial_sample.xlsx": (1, 700, 700, "cccc" + "n" * 8 + "diii"),
}


def imported(read, name):
    return import_file(read.book, shared_file(f"data/{name}")).tab


@pytest.mark.parametrize("name", READINGS)
def test_header_rows_and_roles(read, name):
    tab = imported(read, name)
    table = read(tab)
    letters = "".join(each.role[0] for each in table.columns)
    assert (table.header_row, table.rows_read, len(table.source_rows), letters) == READINGS[name]
    assert (table.suggestion is not None) == (name == RETAIL)
    assert read.requests <= 3
    assert as_rows(read(tab, table.recipe)) == as_rows(table)


def test_the_retail_sample_rolls_up_to_its_reference_figures(read):
    table = read(imported(read, RETAIL), group_by="CustomerID")
    assert len(table.source_rows) == 373
    assert column(table, "Total spend").values.sum() == pytest.approx(180_601.97, abs=0.005)
    assert np.median(column(table, "Mean basket value").values) == pytest.approx(273.30, abs=0.005)
    found = table.reconciliation
    assert {part.what: part.lines for part in found.parts}["No customer"] == 4195
    assert sum(part.lines for part in found.parts) == found.source.lines == 14_022
    assert sum(part.amount for part in found.parts) == pytest.approx(found.source.amount)
