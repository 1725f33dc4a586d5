"""Google's failures as sentences that say what to do."""

import re
from typing import Any


class SheetsError(Exception):
    def __init__(self, status: int, code: str, message: str, request: str = "") -> None:
        super().__init__(message)
        self.status = status  # the HTTP status that suits passing it on
        self.code = code
        self.message = message
        self.request = request  # the kind of request that Google refused in a batch, if it said
        self.may_be_running = False

    @property
    def is_transient(self) -> bool:
        """Whether the same request may succeed a little later."""
        return self.code in ("quota", "sheets_unavailable")


_EXPLANATIONS = {
    "bad_token": (
        401,
        "Google did not accept the access token; it may have expired. Run the job again, or sign "
        "in again.",
    ),
    "api_disabled": (
        403,
        "The Google Sheets API is off. In the Apps Script editor, add Google Sheets API under "
        "Services and save. For the command line, enable it in your credentials' Cloud project, "
        "the one that holds your OAuth client or service account.",
    ),
    "scope_missing": (
        403,
        "The access token may not open spreadsheets. Authorize again and grant every permission "
        "that is asked for. For the command line, sign in with an OAuth client of your own, as "
        "docs/setup.md says under Signing in.",
    ),
    "no_access": (
        403,
        "Your account may not edit this spreadsheet. Ask its owner for edit access, or work in a "
        "copy (File > Make a copy).",
    ),
    "protected": (
        403,
        "Cells that this job must write are protected. Lift the protection (Data > Protect sheets "
        "and ranges), or ask the spreadsheet's owner to.",
    ),
    "not_found": (404, "Google has no spreadsheet with this id. Check the id or the address."),
    "office_file": (
        422,
        "This is an Excel file in Office mode. Choose File > Save as Google Sheets, and work in "
        "the copy.",
    ),
    "unsupported_file": (
        422,
        "Google cannot open this file as a spreadsheet. If it is an Excel file, choose File > Save "
        "as Google Sheets, and work in the copy.",
    ),
    "spreadsheet_full": (
        422,
        "Google refused the result, so nothing was written: it would take the spreadsheet past "
        "{limit} cells, empty ones included. Delete tabs, rows or columns that you do not need, "
        "or use a new spreadsheet.",
    ),
    "changed": (
        409,
        "Someone else changed the spreadsheet's tabs or ran a job on the same map during this "
        "run, so this run was not saved. Run it again.",
    ),
    "quota": (
        429,
        "Google's quota of 60 Sheets requests a minute is used up. Wait a minute and try again.",
    ),
    "sheets_unavailable": (
        503,
        "Google Sheets is not answering. The run may have finished all the same: look at the "
        "spreadsheet, then try again in a minute.",
    ),
    "deadline": (
        504,
        "The job ran out of time before its result was saved. Try again, or with a smaller input.",
    ),
}
_BY_REASON = {
    "SERVICE_DISABLED": "api_disabled",
    "ACCESS_TOKEN_SCOPE_INSUFFICIENT": "scope_missing",
}
_BY_STATUS = {401: "bad_token", 403: "no_access", 404: "not_found", 429: "quota"}
# Google gives these no reason code. Its wording may be localised, so a miss is still an error.
_BY_WORDING = {
    "protected cell": "protected",
    "must not be an Office file": "office_file",
    "not supported for this document": "unsupported_file",
    "number of cells in the workbook": "spreadsheet_full",
    "Unable to parse range": "changed",
    "No grid with id": "changed",
    "No sheet with id": "changed",
}


def failure(code: str, limit: str = "") -> SheetsError:
    status, message = _EXPLANATIONS[code]
    return SheetsError(status, code, message.format(limit=limit))


def stale_read() -> SheetsError:
    message = "The spreadsheet changed while it was being read. Run the job again."
    return SheetsError(409, "changed", message)


def unanswered() -> SheetsError:
    """For a request that Google may still be working on."""
    error = failure("sheets_unavailable")
    error.may_be_running = True
    return error


def explain(status: int, error: dict[str, Any]) -> SheetsError:
    """`error` is the body's error object, or gspread's stand-in for one that is not JSON."""
    if status >= 500:
        is_from_gateway = status in (502, 504) or "status" not in error
        return unanswered() if is_from_gateway else failure("sheets_unavailable")
    wording = str(error.get("message", ""))
    reasons = [detail.get("reason") for detail in error.get("details", [])]
    codes = [
        *(_BY_REASON.get(reason or "") for reason in reasons),
        _BY_STATUS.get(status),
        *(code for words, code in _BY_WORDING.items() if words in wording),
    ]
    if code := next(filter(None, codes), None):
        limit = re.search(r"limit of (\d+) cells", wording)
        return failure(code, f"{int(limit[1]):,}" if limit else "its limit of")
    # Google quotes the offending value, which may be a cell's.
    hint = re.sub(r'(?s)".*"', '"…"', wording)[:300]
    message = f"Google Sheets refused the request, so it changed nothing: {hint}"
    request = re.match(r"Invalid (?:value at ')?requests\[\d+\]\.([A-Za-z_]+)", wording)
    return SheetsError(422, "refused", message, request[1] if request else "")
