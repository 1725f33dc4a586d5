"""A small API client, and builders for the requests that these tests send."""

import orjson
import requests

from local_sheets.a1 import parse_area


class Client:
    def __init__(self, sheets, book, token):
        self.book = book
        self.url = f"{sheets.url}/v4/spreadsheets/{book.id}"
        self.headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def send(self, method, path="", body=None, timeout=10, **query):
        data = body if body is None or isinstance(body, bytes) else orjson.dumps(body)
        return requests.request(
            method, self.url + path, params=query, data=data, headers=self.headers, timeout=timeout
        )

    def try_batch(self, *batch, **options):
        return self.send("POST", ":batchUpdate", {"requests": batch}, **options)

    def batch(self, *batch):
        return accepted(self.try_batch(*batch))["replies"]

    def try_put(self, a1, values, **body):
        return self.send("PUT", f"/values/{a1}", {"values": values, **body}, valueInputOption="RAW")

    def put(self, a1, values, **body):
        return accepted(self.try_put(a1, values, **body))

    def get(self, **query):
        return accepted(self.send("GET", **query))

    def values(self, a1, render="UNFORMATTED_VALUE", **query):
        reply = self.send("GET", f"/values/{a1}", valueRenderOption=render, **query)
        return accepted(reply).get("values")

    def cells(self, a1, fields):
        reply = self.get(ranges=a1, fields=f"sheets.data.rowData.values({fields})")
        return [row.get("values") for row in reply["sheets"][0]["data"][0]["rowData"]]


def accepted(reply):
    assert reply.status_code == 200, reply.text
    return reply.json()


def refusal(reply, status=400):
    assert reply.status_code == status, reply.text
    return reply.json()["error"]["message"]


def area(a1):
    return parse_area(a1, 1000, 26)


def span(a1, sheet=0):
    names = ("startRowIndex", "startColumnIndex", "endRowIndex", "endColumnIndex")
    return {"sheetId": sheet, **dict(zip(names, area(a1), strict=True))}


def add_sheet(sheet, title, **properties):
    return {"addSheet": {"properties": {"sheetId": sheet, "title": title, **properties}}}


def set_grid(**grid):
    fields = f"gridProperties({','.join(grid)})"
    return {"updateSheetProperties": {"properties": {"gridProperties": grid}, "fields": fields}}


def update_cells(rows, fields, **where):
    where = where or {"start": {"sheetId": 0}}
    return {"updateCells": {"rows": [{"values": row} for row in rows], "fields": fields, **where}}


def paint(a1, **format):
    cell, fields = {"userEnteredFormat": format}, f"userEnteredFormat({','.join(format)})"
    return {"repeatCell": {"range": span(a1), "cell": cell, "fields": fields}}


def borders(a1, **styles):
    sides = {side: {"style": style} for side, style in styles.items()}
    return {"updateBorders": {"range": span(a1), **sides}}


def merge(a1):
    return {"mergeCells": {"range": span(a1), "mergeType": "MERGE_ALL"}}


def paste(source, destination, **more):
    return {"copyPaste": {"source": span(source), "destination": span(destination), **more}}


def resize(dimension, start, end, pixels):
    where = {"sheetId": 0, "dimension": dimension, "startIndex": start, "endIndex": end}
    details = {"range": where, "properties": {"pixelSize": pixels}, "fields": "pixelSize"}
    return {"updateDimensionProperties": details}


def mark(sheet, **changes):
    entry = {"metadataKey": "k", "metadataValue": "v", "visibility": "DOCUMENT", **changes}
    entry["location"] = {"sheetId": sheet}
    return {"createDeveloperMetadata": {"developerMetadata": entry}}
