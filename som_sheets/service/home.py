"""The home page, which hands out the script.

It takes nothing from the settings or the request, so it cannot show the key or trust a forged Host.
The browser fills in the address that it really used, whatever proxy stands between.
"""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from html import escape
from pathlib import Path

from flask import Response

import apps_script
from apps_script.icon import icon, png_of

_FOLDER = Path(__file__).parent


def home_page() -> Response:
    page, policy = _page_and_policy()
    headers = {"Content-Security-Policy": policy, "Cache-Control": "no-cache"}
    return Response(page, mimetype="text/html", headers=headers)


@cache
def _page_and_policy() -> tuple[str, str]:
    template, script, style = (
        (_FOLDER / f"home.{suffix}").read_text(encoding="utf-8") for suffix in ("html", "js", "css")
    )
    files = apps_script.bundle()
    page = template.format(
        style=style,
        script=script,
        icon=b64encode(png_of(icon(128))).decode(),
        code=escape(files["Code.gs"]),
        manifest=escape(files["appsscript.json"]),
    )
    digest = b64encode(sha256(script.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; "
        "img-src data:; base-uri 'none'; frame-ancestors 'none'"
    )
    return page, policy
