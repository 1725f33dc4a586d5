import csv
import io
import json
import re
import shlex
import subprocess

import google.auth
import openpyxl
import pytest
import requests
from click.testing import CliRunner
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from flask import Flask, request
from google.oauth2.credentials import Credentials
from PIL import Image

from local_sheets import Fault
from local_sheets.serving import serve_in_thread
from som_sheets.cli import main
from tests.fixtures import SERVICE_KEY
from tests.processes import COMMAND, listening


def invoke(*arguments, **environment):
    return CliRunner().invoke(
        main, list(map(str, arguments)), env=environment, catch_exceptions=False
    )


def reply_of(*arguments, **environment):
    result = invoke(*arguments, "--json", **environment)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_a_local_train_equals_the_rest_api_and_saves_the_workbook(service, tmp_path):
    service.run("initialize", seed=3, rows=4, columns=6)
    out = tmp_path / "map.xlsx"
    reply = reply_of("train", "--seed", 3, "--rows", 4, "--columns", 6, "--out", out)
    assert reply["colours"] == service.run("train")["colours"]
    workbook = openpyxl.load_workbook(out)
    assert workbook.sheetnames == ["Colour map", "Colour map state"]
    cell = workbook.active["H6"]
    assert cell.value == reply["colours"][3][5] == "#" + cell.fill.fgColor.rgb[2:].lower()


def test_the_map_is_printed_in_true_colour():
    printed = set(re.findall(r"48;2;(\d+);(\d+);(\d+)", invoke("step", "--seed", 1).stdout))
    colours = {code for row in reply_of("step", "--seed", 1)["colours"] for code in row}
    assert {"#" + bytes(map(int, levels)).hex() for levels in printed} == colours


def test_a_sheet_is_named_by_id_or_by_address_with_its_tab(sheets, book, token):
    environment = {"SOM_SHEETS_URL": sheets.url, "SOM_SHEETS_TOKEN": token}
    first = reply_of("initialize", book.id, **environment)["tabs"]
    reply_of("initialize", book.id, **environment)
    address = f"https://docs.google.com/spreadsheets/d/{book.id}/edit?usp=x#gid={first[0]['id']}"
    assert reply_of("train", address, **environment)["tabs"] == first


@pytest.fixture
def key_file(token, tmp_path):
    """A service account whose token address is a local stand-in."""
    issuer = Flask(__name__)
    issuer.post("/token")(lambda: {"access_token": token, "expires_in": 3600})
    key = rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    with serve_in_thread(issuer) as url:
        account = {
            "type": "service_account",
            "project_id": "test",
            "client_email": "som@test.invalid",
            "private_key": key.decode(),
            "token_uri": f"{url}/token",
        }
        (tmp_path / "key.json").write_text(json.dumps(account))
        yield tmp_path / "key.json"


def test_a_key_file_or_default_credentials_sign_in(sheets, book, key_file):
    reply_of("initialize", book.id, "--credentials", key_file, SOM_SHEETS_URL=sheets.url)
    default = {"GOOGLE_APPLICATION_CREDENTIALS": str(key_file)}
    assert reply_of("train", book.id, SOM_SHEETS_URL=sheets.url, **default)["steps"] == 1000


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["train", "--steps", "0"], "Steps must be"),
        (["train", "--out", "map.csv"], "must end in .xlsx"),
        (["train", "--out", "nowhere/map.xlsx"], "no folder"),
        (["train", "an-id", "--out", "map.xlsx"], "local run"),
        (["train", "an-id", "--rows", "3"], "from initialize"),
        (["train", "not/an id"], "address"),
        (["train", "an-id"], "--credentials"),
        (["step", "--colour", "plaid"], "#ff8800"),
    ],
)
def test_mistakes_get_a_sentence(arguments, words):
    result = invoke(*arguments)
    assert result.exit_code
    assert words in result.stderr


def test_a_refusal_is_json_too():
    assert (
        json.loads(invoke("initialize", "--rows", 500, "--json").stdout)["error"]["code"]
        == "bad_size"
    )


def test_the_demo_saves_a_workbook_and_a_picture(tmp_path):
    result = invoke("demo", "--out", tmp_path / "new")
    assert result.exit_code == 0
    assert "48;2;" in result.stdout
    assert " open" in result.stdout
    assert (
        openpyxl.load_workbook(tmp_path / "new/som-sheets-demo.xlsx")["Colour map"]["A6"].value
        == 1000
    )
    assert len(Image.open(tmp_path / "new/colour-map.png").getcolors(10**6)) > 121


def test_serve_runs_jobs_under_gunicorn(sheets, book, token):
    with listening("serve", SOM_SHEETS_URL=sheets.url, SOM_SERVICE_KEY=SERVICE_KEY) as (_, url):
        headers = {"Authorization": f"Bearer {token}", "X-Service-Key": SERVICE_KEY}
        reply = requests.post(
            f"{url}/v1/initialize", json={"spreadsheet_id": book.id}, headers=headers
        )
    assert reply.headers["Server"] == "gunicorn"
    assert book.tab("Colour map").value(2, 2) == reply.json()["colours"][0][0]


def test_serve_needs_a_key_except_on_loopback():
    public = subprocess.run(
        [COMMAND, "serve", "--host", "0.0.0.0"], capture_output=True, timeout=60
    )
    assert public.returncode
    assert b"SOM_SERVICE_KEY" in public.stderr
    with listening("serve") as (_, url):
        assert requests.get(f"{url}/health").ok


def test_open_serves_the_view_and_tells_how_to_reach_its_sheet(tmp_path):
    with (
        (tmp_path / "log").open("w") as log,
        listening("open", "--no-browser", log=log) as (process, url),
    ):
        assert "<html" in requests.get(url).text
        assert requests.get(url, headers={"Host": "elsewhere.invalid"}).status_code == 403
        while "Ctrl+C" not in (printed := (tmp_path / "log").read_text()):
            assert process.poll() is None
        environment = dict(re.findall(r"(SOM_\w+)=(\S+)", printed))
        assert reply_of(
            *re.search(r"som-sheets (initialize) (\S+)", printed).groups(), **environment
        )["tabs"]


def test_open_imports_a_file(tmp_path):
    (tmp_path / "stock.csv").write_text("item;price\nnut;1,5\n")
    with listening("open", str(tmp_path / "stock.csv"), "--no-browser") as (_, url):
        download = requests.get(f"{url}/view/download")
    assert '"SOM copy of stock.xlsx"' in download.headers["Content-Disposition"]
    workbook = openpyxl.load_workbook(io.BytesIO(download.content))
    assert list(workbook["stock"].values) == [("item", "price"), ("nut", 1.5)]


def test_a_persons_default_credentials_name_the_project_to_bill(sheets, book, token, monkeypatch):
    person = Credentials(token, quota_project_id="my-project")
    monkeypatch.setattr(Credentials, "refresh", lambda *_: None)
    monkeypatch.setattr(google.auth, "default", lambda scopes: (person, None))
    billed, header = [], "X-Goog-User-Project"
    sheets.inject(Fault(always=True, before=lambda: billed.append(request.headers.get(header))))
    reply_of("initialize", book.id, SOM_SHEETS_URL=sheets.url)
    assert billed == ["my-project"] * 2


def test_a_result_opens_on_its_report_and_takes_sales_with_a_renamed_column(tmp_path):
    lines = "".join(f"C{100 + n // 2 % 20},INV{n // 2},{3 + n * 7 % 23}.5\n" for n in range(120))
    first, later, out = tmp_path / "first.csv", tmp_path / "later.csv", tmp_path / "result.xlsx"
    first.write_text(f"Customer,Invoice,Amount\n{lines}")
    later.write_text(f"Customer,Receipt,Amount\n{lines}")
    mapped = reply_of("analyze", first, "--group-by", "Customer", "--out", out)
    assert openpyxl.load_workbook(out).active.title == "Segments Report"
    placed = reply_of("place", later, "--result", out, "--basket", "Receipt")
    of_the_run = dict.fromkeys(["caught", "others", "spend", "spend_share"])
    assert placed["segments"] == [each | of_the_run for each in mapped["segments"]]


def test_inspecting_a_roll_up_prints_its_sum_and_statuses(tmp_path):
    rows = "a,10,Paid\nb,20,Paid\nc,35,Paid\na,7,Void\nb,100,Held\n"
    (tmp_path / "sales.csv").write_text(f"Customer,Amount,Status\n{rows}")
    flags = "--group-by Customer --count-status void --skip-status Status=Held"
    printed = " ".join(invoke("inspect", tmp_path / "sales.csv", *flags.split()).stdout.split())
    assert "total spend 72.00" in printed
    assert "Held 1 100.00 no Status Paid 3 65.00 yes Status Void 1 7.00 yes" in printed


@pytest.mark.parametrize("status", ["RE", "Mrs O'Neil & co", "US$ 5; x"])
def test_the_options_in_a_question_can_be_pasted_and_are_listed_as_json(tmp_path, status):
    rows = "".join(f"{who},{10 + at},Paid\n" for at, who in enumerate("abcabc"))
    (path := tmp_path / "sales.csv").write_text(f"Customer,Amount,Order status\n{rows}a,7,{status}")
    asked = json.loads(invoke("inspect", path, "--group-by", "Customer", "--json").stdout)["error"]
    labels = [it["label"] for it in asked["alternatives"]]
    assert labels[:2] == ["Count it, 82.00 in all", "Leave it out, 75.00 in all"]
    (pasted,) = re.findall(r"\(--skip-status (.*?)\)", asked["message"])
    for flag, total in (("--skip-status", 75), ("--return-status", 68)):
        printed = invoke("inspect", path, "--group-by", "Customer", flag, *shlex.split(pasted))
        assert f"total spend {total}.00" in " ".join(printed.stdout.split())


@pytest.mark.parametrize("status", ["$(id)", "`id`", "a!b", 'a"b', "$HOME", "a\\b"])
def test_a_status_that_a_shell_would_obey_is_not_offered_for_pasting(tmp_path, status):
    rows = [[who, 10 + at, "Paid"] for at, who in enumerate("abcabc")] + [["a", 7, status]]
    with (path := tmp_path / "sales.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["Customer", "Amount", "Order status"], *rows])
    assert "(--skip-status STATUS)" in invoke("inspect", path, "--group-by", "Customer").stderr


def test_a_cell_too_long_for_excel_is_named(tmp_path):
    rows = "".join(f"{n},{n * n % 7},{'long text ' * 4000 * (n == 3)}\n" for n in range(9))
    (tmp_path / "long.csv").write_text(f"x,y,remark\n{rows}")
    result = invoke("inspect", tmp_path / "long.csv", "--out", tmp_path / "out.xlsx")
    assert (result.exit_code, "Cell C5" in result.stderr) == (1, True)
