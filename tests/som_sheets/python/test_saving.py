import csv
import re
import zipfile
from pathlib import Path
from unittest import mock

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import som_sheets
from local_sheets import by_hand
from local_sheets.to_xlsx import to_xlsx
from tests.som_sheets.python.tables import as_pandas, as_polars, members, plain, sales
from tests.som_sheets.segments.tables import add, customers, write_csv


def lines_of(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize(("rows", "options"), [(members(), {}), (sales(), {"group_by": "B"})])
def test_a_loaded_result_has_the_segments_and_rows_and_places_alike(rows, options):
    frame = as_polars(rows)
    result = som_sheets.analyze(frame, **options)
    result.save("r.xlsx")
    loaded = som_sheets.load("r.xlsx", frames="polars")
    assert loaded.segments.equals(result.segments)
    for name in ("rows", "left_out"):
        assert getattr(loaded, name).equals(getattr(result, name))
    assert loaded.place(frame).rows.drop("Previous segment").equals(result.rows)


def test_a_workbook_holds_nothing_of_an_ignored_column():
    rows = members()
    for index, row in enumerate(rows):
        row.insert(0, f"Secret person {index}" if index else "Name")
        row.append(f"secret-{index % 3}" if index else "Diagnosis")
    result = som_sheets.analyze(as_pandas(rows), ignore=["Name", "Diagnosis"])
    result.save("r.xlsx")
    result.place(as_pandas(rows)).save("p.xlsx")
    titles = openpyxl.load_workbook("r.xlsx").sheetnames
    ends = (
        "Report",
        "Rows",
        "Left out",
        "Profiles",
        "Maps",
        "Codebook",
        "Method",
        "Model",
        "Snapshot",
    )
    assert titles == [f"Segments {end}" for end in ends]
    for name in ("r.xlsx", "p.xlsx"):
        with zipfile.ZipFile(name) as archive:
            content = b"".join(map(archive.read, archive.namelist())).lower()
        assert b"c0-0009" in content
        assert b"secret" not in content
    assert "secret" not in som_sheets.load("r.xlsx")._model.model_dump_json().lower()


def test_a_file_is_replaced_only_by_force_and_a_source_never():
    result = som_sheets.analyze(write_csv(Path("t.csv"), customers()))
    Path("mine.csv").write_text("mine")
    Path("link.csv").symlink_to("t.csv")
    for path, force, words in [
        ("mine.csv", False, "force=True"),
        ("link.csv", True, "was read"),
        ("r.json", False, ".xlsx or .csv"),
        ("no/such/folder.csv", False, "cannot be saved"),
    ]:
        with pytest.raises(som_sheets.RefusalError, match=words):
            result.save(path, force=force)
    assert (Path("mine.csv").read_text(), len(lines_of("t.csv")[0])) == ("mine", 5)
    result.save("mine.csv", force=True)
    assert len(lines_of("mine.csv")) == 121


def test_a_csv_has_every_source_row_as_written_and_its_result():
    rows = [["Id", "Spend", "Seen", "Segment", "Note"]]
    for n in range(60):
        spend = f"${1000 + 900 * (n % 2) + n:,}.50"
        rows.append([f"{n:04}", spend, f"{13 + n % 9}/01/2025", "AB"[n % 2], f'a, "b"\né {n}'])
    rows[7][1:4] = "", "", ""
    result = som_sheets.analyze(write_csv(Path("t.csv"), rows), ignore="Note", skip_rows=3)
    result.save("r.csv")
    assert Path("r.csv").read_bytes().startswith(b"\xef\xbb\xbfId,Spend,Seen,Segment (source),")
    header, *lines = lines_of("r.csv")
    assert [line[:5] for line in lines] == rows[1:]
    assert header[5:] == [*result.rows.columns[2:8], "Left out", "Group"]
    expected = {each[1]: list(map(str, each[2:8])) for each in result.rows.to_numpy().tolist()}
    assert {line[0]: line[5:11] for line in lines if not line[11]} == expected
    assert [(line[0], line[5]) for line in lines if line[11]] == [("0001", ""), ("0006", "")]


def test_a_csv_gives_each_line_its_customers_result():
    result = som_sheets.analyze(write_csv(Path("t.csv"), sales()), group_by="Customer")
    result.save("r.csv")
    segments = dict(zip(result.rows.Customer, map(str, result.rows.Segment), strict=True))
    _, *lines = lines_of("r.csv")
    assert [line[4] for line in lines] == [segments.get(row[1], "") for row in sales()[1:]]
    assert [line[0] for line in lines if line[10]] == ["I0009"]


FORMULAS = ["=1+1", "+SUM(A:A)", "-2+3", "@cmd", " =1", "\t=1", "\r=1", "-5 kg", "\uff1d1", "-A1"]
NUMBERS = ["-45", "-1,234.5", "-1.5E-3", "-12%", "-$5.00", "+3", "-"]


@pytest.mark.parametrize("as_source", [lambda rows: write_csv(Path("t.csv"), rows), as_pandas])
def test_text_stays_text_in_a_csv_and_negative_numbers_stay_numbers(as_source):
    notes = FORMULAS + NUMBERS
    rows = [["Note", "=Flag", "Change"]]
    rows += [[notes[n % len(notes)], n % 2, -1.5 - n % 2] for n in range(68)]
    som_sheets.analyze(as_source(rows), ignore="Note", segments=2).save("r.csv")
    header, *lines = lines_of("r.csv")
    written = [line[0] for line in lines[: len(notes)]]
    assert [text[0] + text[1:].strip() for text in written[: len(FORMULAS)]] == [
        f"'{text.strip()}" for text in FORMULAS
    ]
    assert written[len(FORMULAS) :] == NUMBERS
    assert {line[2] for line in lines} == {"-1.5", "-2.5"}
    assert not any(re.match("[=+@]", cell) for line in [header, *lines] for cell in line[1:])
    assert any(line[4].startswith("'=") for line in lines)  # a segment named after "=Flag"


def test_a_saved_result_is_not_taken_for_a_table():
    result = som_sheets.analyze(as_pandas(customers()))
    for name in ("r.xlsx", "r.csv"):
        result.save(name)
        with pytest.raises(som_sheets.RefusalError, match="result"):
            som_sheets.analyze(name)


def test_a_download_gives_its_newest_result_or_the_one_named(service):
    source = add(service, customers())
    service.run("analyze", **source, segments=2)
    service.run("analyze", **source, segments=3)
    service.run("initialize")
    Path("d.xlsx").write_bytes(to_xlsx(service.book))
    for name, count in (None, 3), ("segments", 2), ("Segments 2 Rows", 3):
        assert som_sheets.load("d.xlsx", name).rows.Segment.max() == count
    assert len(som_sheets.load("d.xlsx").place("d.xlsx", tab="Data").rows) == 120
    with pytest.raises(som_sheets.RefusalError, match="no such result"):
        som_sheets.load("d.xlsx", "Autumn")


def test_a_result_whose_rows_were_deleted_and_model_shown_still_places(service):
    service.run("analyze", **add(service, customers()), segments=2)
    by_hand.delete(service.book, service.book.tab("Segments Rows"))
    service.book.tab("Segments Model").hidden = False
    Path("d.xlsx").write_bytes(to_xlsx(service.book))
    loaded = som_sheets.load("d.xlsx")
    assert loaded.segments.Segment.tolist() == [1, 2]
    assert len(loaded.place(as_pandas(customers(5))).rows) == 5
    with pytest.raises(som_sheets.RefusalError, match="Segments Rows"):
        _ = loaded.rows


def test_a_damaged_newest_model_is_refused_and_not_passed_over(service):
    source = add(service, customers())
    service.run("analyze", **source)
    service.run("analyze", **source)
    cells = service.book.tab("Segments 2 Model").values.rows
    cells[3] = [cells[3][0][:-40]]
    Path("d.xlsx").write_bytes(to_xlsx(service.book))
    with pytest.raises(som_sheets.RefusalError, match="damaged"):
        som_sheets.load("d.xlsx")
    assert len(som_sheets.load("d.xlsx", "Segments").rows) == 120


@pytest.mark.parametrize("path", ["t.csv", "absent.xlsx", 5])
def test_loading_what_is_no_result_is_refused(path):
    write_csv(Path("t.csv"), customers())
    with pytest.raises(som_sheets.RefusalError):
        som_sheets.load(path)


def test_a_workbook_that_the_first_release_saved_loads_and_places_as_it_did():
    path = Path(__file__).parents[2] / "formats" / "format-1-segments.xlsx"
    loaded = som_sheets.load(path)
    header, *lines = openpyxl.load_workbook(path)["Segments Rows"].values
    assert tuple(loaded.rows.columns) == header
    assert loaded.rows.Segment.tolist() == [line[header.index("Segment")] for line in lines]
    assert loaded.segments.Rows.sum() == len(lines)
    placed, before = plain(loaded.place(path, tab="members").rows), plain(loaded.rows)
    assert placed == before | dict.fromkeys(["Group", "Previous segment"], before["Segment"])


@given(st.lists(st.text('ab1 ,;"\n\r\té😀', min_size=1).map("x{}x".format), min_size=8, max_size=8))
@settings(max_examples=15)
def test_any_text_comes_back_from_a_csv_however_it_is_cut_into_parts(notes):
    rows = [["Note", "Amount"], *([note, at * 1.25] for at, note in enumerate(notes))]
    with mock.patch("som_sheets.segments.csv_export._CELLS_AT_ONCE", 30):
        som_sheets.analyze(as_polars(rows), ignore="Note").save("r.csv", force=True)
    assert [[line[0], float(line[1])] for line in lines_of("r.csv")[1:]] == rows[1:]


def test_a_loaded_result_is_saved_again_as_a_workbook_or_a_page_but_not_over_itself():
    result = som_sheets.analyze(as_pandas(members()))
    result.save("r.xlsx")
    loaded = som_sheets.load("r.xlsx")
    loaded.save("again.xlsx")
    loaded.save("page.html")
    assert som_sheets.load("again.xlsx").rows.equals(loaded.rows)
    assert "<script" in Path("page.html").read_text("utf-8")
    with pytest.raises(som_sheets.RefusalError, match="was read for this result"):
        loaded.save("r.xlsx", force=True)
