from datetime import timedelta, timezone

import numpy as np
import pandas as pd
import polars as pl
import pytest

from som_sheets.tables.recipe import TableRecipe
from tests.som_sheets.tables.tables import column, measures, of_columns, said
from tests.som_sheets.tables.transactions.exports import read_frame

SECONDS = np.random.default_rng(0).integers(0, 700 * 48, 300) * 1800
INSTANTS = pd.Series(pd.Timestamp("2024-01-01", tz="UTC") + pd.to_timedelta(SECONDS, "s"))


def serials(moments):
    return ((moments.dt.tz_localize(None) - pd.Timestamp("1899-12-30")) / pd.Timedelta("1D")).values


def in_zones(*zones):
    return [it.tz_convert(zones[at % len(zones)]) for at, it in enumerate(INSTANTS)]


def read(cells, like=None):
    settings = [{"column": "When", "role": "number"}] * (not like)
    return of_columns({"x": measures(len(cells)), "When": cells}, like, column_settings=settings)


def assert_times(table, moments):
    values = column(table, "When").values
    np.testing.assert_allclose(values, serials(moments), rtol=0, atol=1e-8)
    assert (values // 1 == serials(moments) // 1).all()


WRITERS = [
    lambda it: it.isoformat().replace("+00:00", "Z"),
    lambda it: f"{it:%Y-%m-%d %H:%M:%S %z}",
    lambda it: f"{it:%a, %d %b %Y %I:%M %p %Z}".replace("IST", "GMT+5:30"),
    lambda it: it.to_pydatetime(),
]


@pytest.mark.parametrize("write", WRITERS)
@pytest.mark.parametrize("zone", ["Asia/Tokyo", "America/New_York", "Europe/London"])
def test_one_place_keeps_its_clock_in_summer_and_winter(write, zone):
    table = read(list(map(write, in_zones(zone))))
    assert_times(table, INSTANTS.dt.tz_convert(zone))
    assert not said(table.notices, "zones")


@pytest.mark.parametrize("write", WRITERS)
@pytest.mark.parametrize(
    "zones", [("UTC", "Europe/Athens", "America/Chicago", "Asia/Kolkata"), ("UTC", "Europe/Paris")]
)
def test_several_places_go_by_utc_also_when_one_row_is_placed(write, zones):
    cells = list(map(write, in_zones(*zones)))
    table = read(cells)
    assert_times(table, INSTANTS)
    assert said(table.notices, "When", "UTC")
    assert_times(read(cells[1:2], table.recipe), INSTANTS[1:2])


def test_new_rows_go_by_the_clock_of_the_map():
    like = read([it.isoformat() for it in in_zones("Asia/Tokyo")]).recipe
    placed = read([it.isoformat() for it in in_zones("UTC")], like)
    assert_times(placed, INSTANTS.dt.tz_convert(timezone(timedelta(hours=9))))


def test_a_result_that_saved_no_zones_reads_times_as_written():
    moments = in_zones("UTC", "Asia/Tokyo")
    saved = read(moments).recipe.model_dump(exclude={"columns": {"__all__": {"zone", "has_zones"}}})
    placed = read(moments, TableRecipe(**saved))
    assert_times(placed, pd.Series([it.tz_localize(None) for it in moments]))


def test_a_frames_column_keeps_the_clock_of_its_zone():
    local = INSTANTS.dt.tz_convert("America/Los_Angeles")
    of_polars = pl.Series(INSTANTS.dt.to_pydatetime().tolist()).dt.convert_time_zone(
        str(local.dt.tz)
    )
    for frame in pd.DataFrame({"When": local}), pl.DataFrame({"When": of_polars}):
        assert_times(
            read_frame(frame, column_settings=[{"column": "When", "role": "number"}]), local
        )
