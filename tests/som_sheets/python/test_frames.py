import datetime
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import som_sheets
from tests.som_sheets.python.tables import as_pandas, as_polars, members, plain, sales
from tests.som_sheets.segments.tables import blobs, customers, write_csv


def nullable(rows):
    frame = as_pandas(rows).convert_dtypes()
    return frame.assign(Plan=frame.Plan.astype("category"), Birthday=pd.to_datetime(frame.Birthday))


def with_zone(rows):
    frame = as_pandas(rows)
    return frame.assign(Birthday=pd.to_datetime(frame.Birthday).dt.tz_localize("Asia/Tokyo"))


def with_decimals(rows):
    frame = as_pandas(rows)
    return frame.assign(Spend=[row[1] and Decimal(str(row[1])) for row in rows[1:]])


def typed_polars(rows):
    return as_polars(rows).cast(
        {"Plan": pl.Categorical, "Visits": pl.UInt8, "Birthday": pl.Datetime}
    )


@pytest.mark.parametrize(
    "make", [as_pandas, nullable, with_zone, with_decimals, as_polars, typed_polars]
)
def test_a_frame_gives_its_files_result_in_its_own_library(make):
    expected = som_sheets.analyze(write_csv(Path("t.csv"), members()), overlay="Left")
    frame = make(members())
    result = som_sheets.analyze(frame, overlay="Left")
    for name in ("segments", "rows", "left_out", "columns"):
        assert type(getattr(result, name)) is type(frame)
    for name in ("segments", "rows", "left_out"):
        assert plain(getattr(result, name)) == plain(getattr(expected, name))
    assert plain(result.rows)["Birthday"][1] == datetime.datetime(2024, 2, 7)
    assert plain(result.left_out)["Customer"] == ["C0-0009"]


def test_the_callers_frame_is_left_alone():
    frame = nullable(members())
    before = frame.copy(deep=True)
    result = som_sheets.analyze(frame)
    result.rows.iloc[0, 0] = 0
    result.place(frame)
    pd.testing.assert_frame_equal(frame, before)


def test_rows_keep_the_index_of_a_shuffled_and_filtered_frame():
    frame = as_pandas(members()).sample(frac=1, random_state=0).drop(index=range(20, 30))
    result = som_sheets.analyze(frame, overlay="Left")
    assert result.rows.index.tolist() == frame.index.drop(9).tolist()
    assert (result.rows.Customer == frame.Customer.drop(9)).all()
    assert result.left_out.index.tolist() == [9]
    joined = frame.join(result.rows[["Segment"]]).dropna(subset="Segment")
    assert (joined.groupby("Segment").Left.nunique() == 1).all()
    placed = result.place(frame.iloc[::-1].head(5))
    assert placed.rows.Segment.equals(result.rows.Segment[placed.rows.index])


@pytest.mark.parametrize("make", [as_pandas, as_polars])
def test_aligned_has_one_line_for_each_row_of_the_frame(make):
    rows = members()
    rows[15] = [None] * 7
    result = som_sheets.analyze(make(rows), skip_rows="C0-0020")
    aligned, mapped = plain(result.aligned), plain(result.rows)
    by_name = dict(zip(mapped["Customer"], mapped["Segment"], strict=True))
    assert aligned["Segment"] == [by_name.get(row[0]) for row in rows[1:]]
    assert [at for at, why in enumerate(aligned["Left out"]) if why] == [9, 14, 20]
    assert str(result.aligned["Segment"].dtype) == "Int64"


def test_aligned_keeps_an_index_whose_labels_repeat():
    frame = pd.concat([as_pandas(customers(40)), as_pandas(customers(40, seed=1))])
    result = som_sheets.analyze(frame)
    assert result.aligned.index.equals(frame.index)
    assert frame.assign(**result.aligned).Segment.tolist() == list(result.rows.Segment)


def test_after_a_roll_up_each_line_has_its_customers_result():
    frame = as_pandas(sales())
    result = som_sheets.analyze(frame, group_by="Customer")
    expected = frame.Customer.map(result.rows.set_index("Customer").Segment).astype("Int64")
    assert result.aligned.Segment.equals(expected)
    assert result.aligned["Left out"].dropna().index.tolist() == [9]
    assert result.segments.Rows.sum() == frame.Customer.nunique()


def test_keywords_take_numpy_values_tuples_and_single_items():
    frame = pd.DataFrame(blobs())
    result = som_sheets.analyze(
        frame,
        segments=np.int64(4),
        ignore=3,
        overlay=frame.columns[2:3],
        column_settings=({"column": "0", "weight": np.float32(2)},),
        seed=None,
    )
    assert result.columns.role.tolist() == ["number", "number", "overlay", "ignore"]
    assert (len(result.segments), result.columns.weight[0]) == (4, 2)


def test_frames_come_in_the_library_of_the_table_or_the_one_asked_for():
    path = write_csv(Path("t.csv"), customers())
    assert isinstance(som_sheets.analyze(path).rows, pd.DataFrame)
    result = som_sheets.analyze(str(path), frames="polars")
    assert isinstance(result.place(path).rows, pl.DataFrame)
    assert isinstance(result.place(as_pandas(customers())).rows, pd.DataFrame)


def test_a_result_shows_what_was_found_and_decided_as_plain_text():
    frame = as_pandas(members()).rename(columns={"Spend": "Spend\x1b[2J"})
    result = som_sheets.analyze(frame, overlay="Left", ignore="Plan", segments=2)
    shown = repr(result)
    assert result.notices
    for text in (result.message, *result.notices, "Overlays: Left.", "Not used: Plan", "Seed: 0"):
        assert text in shown
    assert "\x1b" not in shown
    assert "The number asked for was 2." in result.decisions
    placed = result.place(frame.drop(columns="Visits"))
    assert "other columns: Visits" in repr(placed)


@pytest.mark.parametrize(
    ("table", "keywords", "words"),
    [
        (None, {"segmnts": 3}, "no keyword segmnts. Did you mean segments?"),
        (None, {"spreadsheet_id": "x"}, "no keyword spreadsheet_id"),
        (None, {"segments": 1}, "2 to 30"),
        (None, {"segments": "3"}, "segments"),
        (None, {"overlay": ["Lefft"]}, "Lefft"),
        (None, {"encoding": "utf-8"}, "encoding does not apply to a DataFrame"),
        (None, {"frames": "dask"}, '"pandas" or "polars"'),
        (np.zeros((9, 2)), {}, "not ndarray"),
        (pl.LazyFrame({"a": [1]}), {}, "collect()"),
        (pd.DataFrame(), {}, ""),
        (pd.DataFrame({"a": [], "b": []}), {}, ""),
        (pd.DataFrame([[1, 2]] * 4, columns=["a", "a"]), {}, "same name"),
        ("absent.csv", {}, "absent.csv"),
        ("t.csv", {"tab": "Other"}, "tab="),
        ("t.csv", {"separator": 5}, "separator is a str"),
        ("https://docs.google.com/spreadsheets/d/abc/edit", {}, "som_sheets.Sheet("),
    ],
)
def test_every_mistake_is_one_exception_in_pythons_terms(table, keywords, words):
    write_csv(Path("t.csv"), customers())
    with pytest.raises(som_sheets.RefusalError) as caught:
        som_sheets.analyze(as_pandas(customers()) if table is None else table, **keywords)
    assert words in str(caught.value)
    assert "--" not in str(caught.value)


def test_a_refusal_of_a_frames_cells_tells_how_they_are_numbered():
    frame = as_pandas(customers(12)).assign(Born=[f"0{1 + n % 9}/02/19{70 + n}" for n in range(12)])
    with pytest.raises(som_sheets.RefusalError) as caught:
        som_sheets.analyze(frame, column_settings={"column": "Born", "role": "date"})
    assert "position 0" in caught.value.__notes__[0]


def test_a_named_index_labels_the_rows_and_still_lines_up():
    frame = as_pandas(customers()).set_index("Customer")
    rows = som_sheets.analyze(frame).rows
    assert frame.join(rows.Segment).Segment.tolist() == rows.Segment.tolist()
    assert rows.sort_values("Customer").reset_index().Customer.tolist() == frame.index.tolist()
