"""No command loses a file: each asks first, writes whole, and saves before it prints."""

import json
import os
import pty
import resource
import shutil
import subprocess
from pathlib import Path

import openpyxl
import pytest
from PIL import Image

from som_sheets.cli.targets import Target
from tests.permissions import public_folder, unprivileged
from tests.processes import COMMAND
from tests.som_sheets.cli.test_commands import invoke

SMALL = ["--rows", "3", "--columns", "3"]
WRITERS = [
    ["initialize", *SMALL, "--out", "mine.xlsx"],
    ["step", "--out", "mine.xlsx"],
    ["train", *SMALL, "--gif", "mine.gif"],
    ["palette", "logo.png", *SMALL, "--gif", "mine.gif"],
    ["palette", "logo.png", *SMALL, "--out", "mine.xlsx"],
    ["inspect", "table.csv", "--out", "mine.xlsx"],
    ["analyze", "table.csv", "--out", "mine.csv"],
    ["analyze", "table.csv", "--out", "mine.xlsx"],
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Image.new("RGB", (4, 4), "red").save("logo.png")
    Path("table.csv").write_text(
        "x,y\n" + "".join(f"{n * 7 % 11},{n * n % 13}\n" for n in range(40))
    )
    return tmp_path


@pytest.fixture
def no_work(monkeypatch):
    monkeypatch.setattr(Target, "run", lambda *_, **__: pytest.fail("The work was started."))


@pytest.mark.parametrize("command", WRITERS, ids=" ".join)
def test_a_file_is_replaced_only_with_force(command):
    mine = Path(command[-1])
    mine.write_bytes(b"my budget")
    refused = invoke(*command, "--json")
    assert (refused.exit_code, mine.read_bytes()) == (1, b"my budget")
    assert f"{mine} already exists" in refused.stderr
    assert "--force" in refused.stderr
    assert json.loads(refused.stdout)["error"]["code"] == "file_exists"
    assert invoke(*command, "--force").exit_code == 0
    assert mine.read_bytes().startswith((b"PK", b"GIF", b"x,y", b"\xef\xbb\xbfx,y"))


@pytest.mark.parametrize(("answer", "replaced"), [(b"y\n", True), (b"\n", False)])
def test_a_terminal_is_asked(answer, replaced):
    Path("mine.xlsx").write_bytes(b"my budget")
    ours, theirs = pty.openpty()
    os.write(ours, answer)
    ended = subprocess.run(
        [COMMAND, *WRITERS[0]], stdin=theirs, stderr=theirs, stdout=subprocess.DEVNULL, timeout=60
    )
    printed = b""
    while b"[y/N]" not in printed:
        printed += os.read(ours, 10_000)
    os.close(ours)
    os.close(theirs)
    assert b"mine.xlsx already exists. Replace it?" in printed
    assert (ended.returncode == 0, Path("mine.xlsx").read_bytes() != b"my budget") == (
        replaced,
    ) * 2


def test_force_does_not_replace_what_the_command_reads(no_work):
    Image.new("RGB", (4, 4)).save("logo.gif")
    Path("link.gif").symlink_to("logo.gif")
    result = invoke("palette", "logo.gif", "--gif", "link.gif", "--force")
    assert (result.exit_code, "would overwrite" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    "command",
    [
        ["train", *SMALL, "--out", "mine.xlsx", "--gif", "mine.gif"],
        ["analyze", "table.csv"],
        ["demo", "--out", "."],
    ],
    ids=lambda command: command[0],
)
def test_files_are_saved_although_nobody_reads_the_output(command, folder):
    reader, writer = os.pipe()
    os.close(reader)
    ended = subprocess.run([COMMAND, *command], stdout=writer, stderr=subprocess.PIPE, timeout=120)
    os.close(writer)
    assert all(line.startswith(b"Saved ") for line in ended.stderr.splitlines())
    (saved,) = folder.glob("*.xlsx")
    assert openpyxl.load_workbook(saved).sheetnames
    assert Path("mine.gif").exists() == ("--gif" in command)


@pytest.mark.parametrize("command", [WRITERS[0], WRITERS[2], *WRITERS[-2:]], ids=" ".join)
def test_a_write_that_fails_half_way_leaves_the_old_file(command, folder):
    Path(command[-1]).write_bytes(b"my budget")
    before = sorted(folder.iterdir())
    ended = subprocess.run(
        [COMMAND, *command, "--force"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        timeout=60,
    )
    assert ended.stderr.decode() == f"Error: {command[-1]} cannot be saved: file too large.\n"
    assert (Path(command[-1]).read_bytes(), sorted(folder.iterdir())) == (b"my budget", before)


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (["train", "--out"], "map.xlsx"),
        (["train", "--gif"], "map.gif"),
        (["demo", "--out"], ""),
        (["demo", "--out"], "new"),
        (["script"], ""),
    ],
)
def test_a_read_only_folder_is_refused_before_the_work(command, name, no_work):
    invoke(command[0], "--help")  # imports the command, which another user may not be able to
    with public_folder() as folder:
        folder.chmod(0o555)
        with unprivileged():
            result = invoke(*command, folder / name)
    assert (result.exit_code, "permission denied." in result.stderr) == (1, True)


@pytest.mark.parametrize(
    "command",
    [
        ["train", "--out"],
        ["demo", "--out"],
        ["script"],
        ["open"],
        ["palette"],
        ["analyze"],
        ["analyze", "table.csv", "--out"],
        ["place", "table.csv", "--result"],
    ],
)
@pytest.mark.parametrize(
    "name", ["n" * 300 + ".xlsx", "n" * 300 + "/map.xlsx"], ids=["file", "folder"]
)
def test_a_very_long_name_gets_a_sentence(command, name, no_work):
    result = invoke(*command, name)
    assert (bool(result.exit_code), "Error: " in result.stderr) == (True, True)


def test_place_obeys_the_same_rules():
    longest = "n" * 251 + ".csv"  # A result cannot be named after it in full.
    Path("table.csv").rename(longest)
    assert invoke("analyze", longest).exit_code == 0
    (result,) = Path().glob("*.xlsx")
    Path("mine.csv").write_text("my budget")
    place = ["place", longest, "--result", result]
    assert "already exists" in invoke(*place, "--out", "mine.csv").stderr
    for read in longest, result:
        assert "would overwrite" in invoke(*place, "--out", read, "--force").stderr
    assert Path("mine.csv").read_text() == "my budget"


def test_a_result_with_no_name_needs_a_folder_that_can_be_written(monkeypatch):
    invoke("analyze", "table.csv")  # imports the command
    with public_folder() as folder:
        shutil.copy("table.csv", folder)
        monkeypatch.chdir(folder)
        folder.chmod(0o555)
        with unprivileged():
            result = invoke("analyze", "table.csv")
    assert result.stderr == "Error: table-segments.xlsx cannot be saved: permission denied.\n"


def test_escapes_and_bytes_in_a_name_never_reach_the_terminal():
    name = os.fsdecode(b"caf\xe9 \x1b]0;title\x07\x1b[2J")
    Path("logo.png").rename(f"{name}.png")
    Path("table.csv").rename(f"{name}.csv")
    runs = [
        (["palette", f"{name}.png", *SMALL, "--gif", f"{name}.gif", "--out", f"{name}.xlsx"], 0),
        (["train", "--out", f"{name}.xlsx"], 1),
        (["train", "--out", f"{name}/map.xlsx"], 2),
        (["train", "an-id", name], 2),
        (["analyze", f"{name}.csv"], 0),
        (["analyze", f"{name}.csv", "--out", f"{name}-segments.xlsx"], 0),
        (["place", f"{name}.csv", "--result", f"{name}-segments.xlsx", "--out", f"{name}2.csv"], 0),
        (["place", f"{name}.csv", "--result", f"{name}.xlsx"], 1),
        (["inspect", f"{name}.csv", "--json"], 0),
        (["inspect", f"{name}.png", "--json"], 1),
        (["analyze", f"{name}.txt"], 2),
        (["script", name], 0),
    ]
    for command, status in runs:
        result = invoke(*command)
        assert result.exit_code == status, result.output
        assert not any(unsafe in result.output for unsafe in ("\x07", "\x1b]", "\x1b[2J", "\udce9"))
    assert Path(f"{name}.gif").exists()


def test_the_demo_replaces_its_own_files_but_none_that_was_changed():
    assert [invoke("demo").exit_code for _ in range(2)] == [0, 0]
    (mine := Path("som-demo/som-sheets-demo.xlsx")).write_bytes(b"my remarks")
    refused = invoke("demo")
    assert refused.stderr.startswith(f"Error: {mine} already exists.")
    assert mine.read_bytes() == b"my remarks"
