import datetime

import numpy as np

from tests.som_sheets.segments.tables import analyze, listed


def table(n_rows, n_columns):
    """An id, a date, a category and numbers. One row has to be left out."""
    rng = np.random.default_rng(0)
    kinds = rng.integers(4, size=n_rows)
    numbers = rng.normal(0, 2, (4, n_columns - 3))[kinds] + rng.normal(size=(n_rows, n_columns - 3))
    days = [datetime.date(2025, 1, 1) + datetime.timedelta(day) for day in range(300)]
    regions = ["North", "South", "East"]
    rows = [
        [f"CUST-{index:06}", days[index * 7 % 300], regions[index % 3], *values]
        for index, values in enumerate(numbers.round(2).tolist())
    ]
    rows[9][1:] = [None] * (n_columns - 1)
    return [["Id", "Joined", "Region", *(f"measure {n}" for n in range(n_columns - 3))], *rows]


def requests_for(sheets, service, rows, /, **options):
    reply = analyze(service, rows, **options)
    assert service.tab(reply, 1).used_area().bottom == len(rows) - 1
    assert reply["api"]["reads"] + reply["api"]["writes"] == len(sheets.log)
    assert max(len(exchange.body) for exchange in sheets.log) <= 2_000_000
    return len(sheets.log)


def test_five_thousand_rows_of_twenty_columns_take_seven_requests(sheets, service):
    assert requests_for(sheets, service, table(5000, 20)) <= 7


def test_a_hundred_thousand_rows_of_twelve_columns_take_twelve_requests(sheets, service):
    assert requests_for(sheets, service, table(100_000, 12)) <= 12


def test_long_labels_give_way_to_the_key_in_a_long_list(sheets, service):
    rows = [["Company name", "Id", "Email", "Contact name", "Spend"]]
    for n in range(100_000):
        firm = f"Amalgamated Wholesale Trading Company number {n}"
        mail = f"purchasing.department.{n}@amalgamated-wholesale.example"
        rows.append([firm, f"C{n}", mail, f"Head of purchasing at branch {n}", n * 7 % 1000 / 8])
    labels = rows[0][:4]
    assert len(analyze(service, rows, label=labels)["tabs"]) == 6
    assert len(sheets.log) <= 12
    tab = service.book.tab("Segments Rows")
    assert [tab.value(0, column) for column in (1, 2, 3)] == ["Id", "Contact name", "Segment"]


def test_a_large_map_with_ten_planes_takes_no_request_per_cell_or_plane(sheets, service):
    assert requests_for(sheets, service, table(300, 11), rows=30) <= 6


def test_long_text_is_not_copied_to_the_list_of_rows(sheets, service, monkeypatch):
    monkeypatch.setattr("som_sheets.segments.lists._MOST_BYTES_WITH_ONE_LABEL", 1_000_000)
    header = ["Review", "Kind", "Spend"]
    rows = [[f"{n} " + "word " * 4000, "ab"[n % 2] * 20_000, n * 1.5] for n in range(100)]
    settings = [{"column": "Kind", "role": "category"}]
    reply = analyze(service, [header, *rows], label=["Review"], column_settings=settings)
    assert list(listed(service, reply))[-3:] == ["Unusual", "Spend", "Group"]
    assert "leaves out Review" in service.tab(reply, 1).note(0, 0)
    assert reply["api"]["bytes_sent"] < 2_000_000


def test_half_a_million_values_are_copied_to_the_list_of_rows_in_nine_requests(sheets, service):
    assert requests_for(sheets, service, table(25_000, 21)) <= 9
    assert service.book.tab("Segments Rows").value(0, 27) == "measure 17"
