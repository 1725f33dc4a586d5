"""Check: try every kind of request that the jobs send, in scratch tabs that are then removed."""

import platform
import time
from collections.abc import Callable, Sequence
from dataclasses import astuple
from importlib import metadata
from operator import sub

from sheets_adapter import GOOGLE, Box, NewTab, Picture, SheetsError, Style, Usage, Value, publish
from sheets_adapter.assumptions import trials
from som_sheets import samples
from som_sheets.errors import RefusalError
from som_sheets.jobs.run import Run
from som_sheets.jobs.schemas import JobRequest
from som_sheets.service.check_schemas import CheckReply, Finding
from som_sheets.service.jobs import JOBS
from som_sheets.service.schemas import AnalyzeReply
from som_sheets.text import counted

_CLEAN_UP_SECONDS = 40  # Past the job's deadline, and still inside Cloud Run's.
_FIRST_DAY = 43831  # 2020-01-01
# The caller can put these right, and their messages say how.
_NOT_BUGS = (
    *("bad_token", "api_disabled", "scope_missing", "no_access", "quota"),
    *("not_found", "office_file", "unsupported_file"),
)


def perform(run: Run, request: JobRequest) -> CheckReply:
    """Every failure is a finding, unless the caller cannot use this spreadsheet at all."""
    run.begin("checking")
    report = _SampleReport(run, request.spreadsheet_id)
    findings = _Findings()
    to_try: dict[str, Callable[[], bool]] = {}

    def start() -> bool:
        run.sheet.read_tabs()
        to_try.update(trials(run.sheet))
        to_try["A sample table is read, mapped and reported"] = report.is_made
        return True

    try:
        findings.add("Scratch tabs are made", start, raising=_NOT_BUGS)
        for assumption, trial in to_try.items():
            findings.add(assumption, trial)
    finally:
        findings.add("The scratch tabs are removed", lambda: _clean_up(run))

    failed = sum(not finding.holds for finding in findings.all)
    verdict = f"{failed} of {len(findings.all)} checks failed." if failed else "All checks passed."
    timing = f" A sample report took {report.seconds:.1f} s." if report.seconds is not None else ""
    left = ", ".join(tab.title for tab in run.sheet.tabs if tab.id in run.sheet.added_ids)
    advice = "Delete the scratch tabs that are left" + (f": {left}." if left else ".")
    return CheckReply(
        message=verdict + timing,
        notices=[] if findings.all[-1].holds else [advice],
        passed=not failed,
        findings=findings.all,
        report_seconds=report.seconds,
        bug_report=_bug_report(run, [verdict, *findings.failures, *report.figures]),
    )


class _Findings:
    def __init__(self) -> None:
        self.all: list[Finding] = []
        self.failures: list[str] = []  # Codes only, since a message may quote a title or an id.

    def add(self, assumption: str, trial: Callable[[], bool], raising: Sequence[str] = ()) -> None:
        holds, message, cause = False, "", "another answer than expected"
        try:
            holds = trial()
        except SheetsError as error:
            if error.code in raising:
                raise
            message, cause = error.message, f"{error.code} {error.request}".strip()
        except RefusalError as error:
            message, cause = error.message, error.code
        except (LookupError, TypeError, ValueError) as error:  # a reply of another shape
            cause = type(error).__name__
        self.all.append(Finding(assumption=assumption, holds=holds, error=message))
        if not holds:
            self.failures.append(f"FAILS: {assumption} ({cause})")


class _SampleReport:
    """The job that people run most, on a table with dates and a filter."""

    def __init__(self, run: Run, spreadsheet_id: str) -> None:
        self._run, self._spreadsheet_id = run, spreadsheet_id
        self.seconds: float | None = None
        self.figures: list[str] = []

    def is_made(self) -> bool:
        sheet, job = self._run.sheet, JOBS["analyze"]
        table = sample_tab()
        (tab,) = publish(sheet, "SOM check table", [table])
        sheet.read_tabs(merges=True)
        options = {"tab_id": tab.id, "outcome": table.table[0][-2], "seed": 0}
        request = job.checked({"spreadsheet_id": self._spreadsheet_id, **options})

        before, started = astuple(sheet.client.usage), time.perf_counter()
        reply = job.perform(self._run, request)
        self.seconds = round(time.perf_counter() - started, 2)
        used = Usage(*map(sub, astuple(sheet.client.usage), before))
        self.figures = [f"Report of {len(table.table) - 1} rows: {self.seconds} s, {_cost(used)}"]
        assert isinstance(reply, AnalyzeReply)
        shown = {tab.id for tab in sheet.read_tabs() if tab.kind and not tab.hidden}
        is_whole = reply.table.rows_mapped == len(table.table) - 1
        return is_whole and shown >= {tab.id for tab in reply.tabs}


def sample_tab() -> NewTab:
    """The made-up customers, with a last column of dates."""
    header, *rows = samples.customers()
    table: list[list[Value]] = [[*header, "Joined"]]
    table += [[*row, _FIRST_DAY + number * 7 % 1000] for number, row in enumerate(rows)]
    picture = Picture(filter=Box(0, 0, len(table), len(table[0])))
    picture.style(Box(1, len(header), len(rows)), Style(number="yyyy-mm-dd"))
    return NewTab(None, picture, gridlines=True, frozen_rows=1, table=table)


def _clean_up(run: Run) -> bool:
    """By the ids that this run chose, so that it works even if our marks do not hold."""
    sheet = run.sheet
    sheet.client.allow(_CLEAN_UP_SECONDS)
    if not sheet.added_ids:
        return True
    if made := [tab for tab in sheet.read_tabs() if tab.id in sheet.added_ids]:
        sheet.delete(made)
        sheet.read_tabs()
    return not any(map(sheet.tab, sheet.added_ids))


def _bug_report(run: Run, lines: Sequence[str]) -> str:
    api = "Google" if run.settings.sheets_url == GOOGLE else "not Google"
    head = f"SOM Sheets {_version()}, Python {platform.python_version()}, Sheets API: {api}"
    return "\n".join([head, *lines, f"In all: {_cost(run.sheet.client.usage)}"])


def _cost(usage: Usage) -> str:
    return (
        f"{counted(usage.reads, 'read')} in {usage.read_seconds:.1f} s, "
        f"{counted(usage.writes, 'write')} of {usage.bytes_sent / 1e6:.2f} MB "
        f"in {usage.write_seconds:.1f} s"
    )


def _version() -> str:
    try:
        return metadata.version("som-sheets")
    except metadata.PackageNotFoundError:  # The container holds the source, not the package.
        return "from source"
