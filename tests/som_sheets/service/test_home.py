import html
import re
import subprocess
import sys

import apps_script
from som_sheets.jobs.settings import Settings
from som_sheets.service.app import create_app

SETTINGS = Settings("the-secret-key", "http://127.0.0.1:1")


def home(**headers):
    return create_app(SETTINGS).test_client().get("/", headers=headers)


def test_the_page_holds_both_files_and_no_key():
    page = home().text
    texts = re.findall(r"<textarea[^>]*>([^<]*)</textarea>", page)
    assert list(map(html.unescape, texts)) == list(apps_script.bundle().values())
    assert SETTINGS.key not in page


def test_no_header_changes_the_page():
    forged = {"Host": "forged.test", "X-Forwarded-Host": '"><b>', "X-Forwarded-Proto": "ftp"}
    assert home(**forged).text == home().text


def test_the_service_starts_without_loading_the_page():
    code = (
        "import sys, som_sheets.service.app as app;"
        "app.create_app(app.Settings('key', 'http://127.0.0.1:1'));"
        "assert not {'apps_script', 'som_sheets.service.home'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
