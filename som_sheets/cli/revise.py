"""The command that edits a result's segments."""

import re
from pathlib import Path
from typing import Any

import click

from som_sheets.cli import explorer, tables
from som_sheets.cli.options import EXISTING_FILE, CommonOptions, common_options
from som_sheets.cli.sources import as_file
from som_sheets.cli.terminal import print_reply, progress
from som_sheets.segments.files import saved_model
from som_sheets.segments.options import checked
from som_sheets.segments.revising.files import other_sheets, saved_result
from som_sheets.segments.revising.options import Edits
from som_sheets.segments.revising.reopening import Sources, revised_result
from som_sheets.service.schemas import AnalyzeReply
from som_sheets.service.table_replies import analyze_reply
from som_sheets.tables.files import FileOptions, read_file
from som_sheets.tables.options import TableOptions

_NUMBER = r"\s*([0-9]{1,9})\s*"


def _merges(_context: object, _option: object, texts: tuple[str, ...]) -> list[list[int]]:
    if not all(re.fullmatch(f"{_NUMBER}(,{_NUMBER})+", text) for text in texts):
        raise click.BadParameter("give two or more segments’ numbers, as in 2,3")
    return [list(map(int, text.split(","))) for text in texts]


def _names(_context: object, _option: object, texts: tuple[str, ...]) -> dict[str, str]:
    names: dict[str, str] = {}
    for text in texts:
        if not (match := re.fullmatch(f"{_NUMBER}=(.*)", text, re.DOTALL)):
            raise click.BadParameter("give a segment’s number and its name, as in 1=Regulars")
        if names.setdefault(str(int(match[1])), match[2]) != match[2]:
            raise click.BadParameter(f"segment {match[1]} is given two names")
    return names


@click.command("revise")
@click.argument("holder", metavar="RESULT")
@click.option("--segments", type=int, help="Split or merge until there are so many.")
@click.option("--merge", multiple=True, metavar="2,3", callback=_merges, help="Join segments.")
@click.option("--split", multiple=True, type=int, metavar="1", help="Split a segment in two.")
@click.option("--rename", multiple=True, metavar="1=NAME", callback=_names, help="Name a segment.")
@explorer.edits_option
@click.option("--result", help="Its name, where there are several. [default: the newest]")
@click.option(
    "--source", type=EXISTING_FILE, help="The mapped file, for an old result that lacks its values."
)
@click.option("--tab", help="The mapped table's tab, likewise.")
@click.option("--range", help="The mapped table's range, likewise.")
@click.option("--header-row", type=int, help="The mapped table's header row, likewise.")
@explorer.html_option
@common_options
def revise_command(
    holder: str, source: Path | None, html: Path | None, common: CommonOptions, **options: Any
) -> None:
    """Edit a result's segments, and save them as a new result. Nothing is trained.

    RESULT is a saved xlsx, or a Google spreadsheet's address or id. Numbers are those of RESULT.
    --merge, --split and --rename may be repeated.
    """
    options["split"] = list(options["split"])
    if edits := options.pop("edits"):
        options |= explorer.read_edits(edits)
    if path := as_file(holder):
        reply = _revise_file(path, source, html, common, options)
    elif source:
        raise click.UsageError("--source is for an xlsx. In a spreadsheet, give --tab.")
    else:
        from som_sheets.cli.targets import target_for

        with target_for(holder, common) as target:
            reply = AnalyzeReply.model_validate(target.run("revise", **options))
        explorer.save_sheet_page(html, holder, common, reply)
    print_reply(reply, common.as_json, lambda: tables.print_result(reply))


def _revise_file(
    path: Path,
    source: Path | None,
    html: Path | None,
    common: CommonOptions,
    options: dict[str, Any],
) -> AnalyzeReply:
    name, tab = options.pop("result"), options.pop("tab")
    layout = checked(TableOptions, {it: options.pop(it) for it in ("range", "header_row")})
    edits, out = checked(Edits, options), tables.out_path(common, path, "revised")
    with progress() as on_phase:
        on_phase("reading")
        saved = saved_result(path, saved_model(path, name))
        sources: Sources = other_sheets(path, layout)
        if source or tab:
            sources = [(read_file(source or path, FileOptions(tab=tab)), layout)]
        on_phase("revising")
        analysis, model = revised_result(saved, edits, sources)
        on_phase("saving")
        tabs = tables.save_to(out, analysis, model)
        explorer.save_file_page(html, analysis, model)
        return analyze_reply(analysis, model, tabs)
