"""Each job through the REST API, in order, with its cells read back."""

import re
from collections import Counter

import pytest

from sheets_adapter import publish
from som_sheets.service.app import create_app
from som_sheets.service.jobs.check import sample_tab
from tests.every_job import RUNS, TABLE

SAMPLE = sample_tab().table


class Live:
    def __init__(self, target):
        self.target, self.replies = target, {}
        self.client = create_app(target.settings, loopback_only=True).test_client()
        sheet = target.start().sheet
        sheet.read_tabs()
        (table,) = publish(sheet, TABLE, [sample_tab()])
        self.ids = {TABLE: table.id}  # The user's own tabs may have our titles.

    def run(self, job, tab=TABLE, **options):
        body = {"spreadsheet_id": self.target.spreadsheet_id, "tab_id": self.ids[tab], **options}
        headers = {"X-Google-Token": self.target.token, "X-Service-Key": self.target.settings.key}
        response = self.client.post(
            f"/v1/{job}", json=body, headers={name: it for name, it in headers.items() if it}
        )
        assert response.status_code == 200, response.text
        self.replies[job] = response.json
        return response.json

    def cells(self, tab):
        """Rows of Google's CellData."""
        fields = "sheets.data.rowData.values(formattedValue,userEnteredFormat.backgroundColor)"
        found = self.target.start().sheet.client.get("", ranges=f"'{tab['title']}'", fields=fields)
        return [row.get("values", []) for row in found["sheets"][0]["data"][0].get("rowData", [])]

    def texts(self, tab):
        return [[cell.get("formattedValue", "") for cell in row] for row in self.cells(tab)]

    def column(self, tab, header):
        headers, *rows = self.texts(tab)
        return [row[headers.index(header)] for row in rows if any(row)]

    def segments(self, reply):
        rows = next(tab for tab in reply["tabs"] if tab["title"].endswith("Rows"))
        return self.column(rows, "Segment")

    def painted_codes(self, tab):
        """The hex codes of the cells that are filled with the very colour that they name."""
        codes = []
        for cell in (cell for row in self.cells(tab) for cell in row):
            fill = cell.get("userEnteredFormat", {}).get("backgroundColor", {})
            code = (
                "#" + bytes(round(255 * fill.get(it, 0)) for it in ("red", "green", "blue")).hex()
            )
            codes += [code] * bool(re.fullmatch(code, cell.get("formattedValue", ""), re.I))
        return codes


@pytest.fixture(scope="module")
def live(target):
    return Live(target)


def colour_map(live, reply):
    (tab,) = reply["tabs"]
    live.ids["Colour map"] = tab["id"]
    before, live.codes = getattr(live, "codes", None), live.painted_codes(tab)
    assert len(live.codes) >= 12
    assert live.codes != before


def palette(live, reply):
    assert len(set(live.painted_codes(reply["tabs"][0]))) >= 3


def table_is_read(live, reply):
    assert reply["table"]["rows_mapped"] == len(SAMPLE) - 1


def segmented(live, reply):
    sizes = {str(segment["id"]): segment["rows"] for segment in reply["segments"]}
    assert Counter(live.segments(reply)) == sizes
    assert sum(sizes.values()) == len(SAMPLE) - 1
    report = " ".join(text for row in live.texts(reply["tabs"][0]) for text in row)
    assert all(segment["name"] in report for segment in reply["segments"])


def listed(live, reply):
    assert reply["results"] == live.replies["analyze"]["tabs"][:1]


def placed(live, reply):
    assert live.segments(reply) == live.segments(live.replies["analyze"])


def extracted(live, reply):
    pairs = zip(SAMPLE[1:], live.segments(live.replies["analyze"]), strict=True)
    wanted = [row[0] for row, segment in pairs if segment == "1"]
    assert live.column(reply["tabs"][0], SAMPLE[0][0]) == wanted


def explored(live, reply):
    assert reply["result"] == live.replies["analyze"]["tabs"][0]
    assert len(reply["page"]) > 10_000


def removed(live, reply):
    assert live.ids["Colour map"] not in {
        tab.group for tab in live.target.start().sheet.read_tabs()
    }


def checked(live, reply):
    assert reply["passed"], reply["bug_report"]


def answered(live, reply):
    assert reply["message"]
    assert all(map(live.texts, reply["tabs"]))


READ_BACK = {
    "initialize": colour_map,
    "train": colour_map,
    "step": colour_map,
    "palette": palette,
    "inspect": table_is_read,
    "prepare": table_is_read,
    "analyze": segmented,
    "revise": segmented,
    "results": listed,
    "place": placed,
    "extract": extracted,
    "explore": explored,
    "remove": removed,
    "check": checked,
}


@pytest.mark.parametrize("job", RUNS)
def test_job(live, job):
    READ_BACK.get(job, answered)(live, live.run(job, **RUNS[job]))
