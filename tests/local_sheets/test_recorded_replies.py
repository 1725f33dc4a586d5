"""Replays real exchanges with Google, recorded by gspread's own tests."""

import json
from functools import cache

import pytest
import requests

from local_sheets import LocalSheets
from tests.discovery import check_exchange
from tests.shared_files import shared_file

REPLAYED = [
    "client.access_non_existing_spreadsheet",
    "client.access_private_spreadsheet",
    "cell.merge_cells",
    "spreadsheet.add_del_worksheet",
    "spreadsheet.values_batch_get",
    "spreadsheet.worksheets",
    "worksheet.batch_merged_cells",
    "worksheet.batch_update",
    "worksheet.clear",
    "worksheet.clear_tab_color",
    "worksheet.format",
    "worksheet.freeze",
    "worksheet.get_all_records",
    "worksheet.get_all_records_pad_values",
    "worksheet.get_all_records_with_all_values_blank",
    "worksheet.get_all_values_title_is_a1_notation",
    "worksheet.get_notes",
    "worksheet.get_values_and_combine_merged_cells",
    "worksheet.get_values_and_maintain_size",
    "worksheet.get_values_merge_cells_outside_of_range",
    "worksheet.get_values_merge_cells_outside_of_range_error",
    "worksheet.hide_columns_rows",
    "worksheet.hide_gridlines",
    "worksheet.hide_show_worksheet",
    "worksheet.range_unbounded",
    "worksheet.resize",
    "worksheet.update_and_get",
    "worksheet.update_tab_color",
    "worksheet.update_title",
    "worksheet.worksheet_notes",
    "worksheet.worksheet_update_index",
]
# Each with what it needs from outside the subset, which the refusal must name.
LEFT_OUT = {
    "cell.define_named_range": "addNamedRange",
    "cell.numeric_value": "USER_ENTERED",
    "spreadsheet.timezone_and_locale": "updateSpreadsheetProperties",
    "worksheet.append_row_with_empty_value": ":append",
    "worksheet.batch_clear": ":batchClear",
    "worksheet.delete_row": ":append",
    "worksheet.get_all_values_date_time_render_options": "USER_ENTERED",
    "worksheet.insert_cols": "insertDimension",
    "worksheet.update_cell": "USER_ENTERED",
    "worksheet.update_cell_unicode": "USER_ENTERED",
}
# Constant parts of every file's properties, which the test spreadsheet does not model.
UNMODELLED = ("autoRecalc", "defaultFormat", "spreadsheetTheme")


@cache
def scenarios():
    recorded = json.loads(shared_file("google/recorded.json").read_bytes())
    return {scenario["name"]: scenario for scenario in recorded["scenarios"]}


def replay(name):
    """Yields each recorded step with our reply and the logged exchange."""
    scenario = scenarios()[name]
    with LocalSheets() as sheets:
        book = sheets.create(scenario["title"])
        headers = {"Authorization": f"Bearer {sheets.token(book)}"}
        ids = {"SPREADSHEET_ID": book.id, "FORBIDDEN_ID": sheets.create("Private").id}
        for recorded in scenario["steps"]:
            step = with_ids(recorded, ids)
            url = sheets.url + step["url"]
            reply = requests.request(step["method"], url, json=step["body"], headers=headers)
            if reply.ok:
                ids.update(zip(new_tab_ids(step["reply"]), new_tab_ids(reply.json()), strict=True))
            yield with_ids(recorded, ids), reply, sheets.log[-1]


def with_ids(step, ids):
    text = json.dumps(step)
    for recorded, ours in ids.items():
        text = text.replace(recorded, ours)
    return json.loads(text)


def new_tab_ids(reply):
    added = [entry["addSheet"] for entry in reply.get("replies", []) if "addSheet" in entry]
    return [str(entry["properties"]["sheetId"]) for entry in added]


def assert_same(step, reply):
    for name in UNMODELLED:
        step["reply"].get("properties", {}).pop(name, None)
    assert reply.status_code == step["status"], reply.text
    # Compared as text too, where 1 differs from 1.0 and from true.
    assert json.dumps(reply.json(), sort_keys=True) == json.dumps(step["reply"], sort_keys=True)


def test_every_scenario_is_replayed_or_left_out_for_a_reason():
    assert sorted(scenarios()) == sorted([*REPLAYED, *LEFT_OUT])


@pytest.mark.parametrize("name", REPLAYED)
def test_replies_equal_googles(name):
    for step, reply, exchange in replay(name):
        assert_same(step, reply)
        if reply.ok:
            check_exchange(exchange)


@pytest.mark.parametrize("name", LEFT_OUT)
def test_other_scenarios_match_until_they_leave_the_subset(name):
    for step, reply, _ in replay(name):
        if "does not know" in reply.text:
            assert LEFT_OUT[name] in reply.text
            return
        assert_same(step, reply)
    pytest.fail("This scenario is inside the subset: replay it.")
