"""An access token for the command line. The service never uses this: it holds no credentials."""

from pathlib import Path

import google.auth
from google.auth.exceptions import GoogleAuthError
from google.auth.transport.requests import Request
from google.oauth2 import service_account

from sheets_adapter.errors import SheetsError

SCOPES = ["https://www.googleapis.com/auth/spreadsheets"]


def sign_in(service_account_file: Path | None) -> tuple[str, str | None]:
    """A token that outlasts any job, and the project to bill, if the credentials name one.

    They come from the file, or else from application default credentials.
    """
    try:
        if service_account_file:
            load = service_account.Credentials.from_service_account_file
            credentials = load(service_account_file, scopes=SCOPES)  # type: ignore[no-untyped-call]
        else:
            credentials, _ = google.auth.default(scopes=SCOPES)
        credentials.refresh(Request())
    except (GoogleAuthError, ValueError) as error:
        raise SheetsError(
            401,
            "no_credentials",
            f"Could not sign in to Google ({type(error).__name__}). Pass a service account's key "
            "file with --credentials and share the spreadsheet with that account, or set up "
            "application default credentials.",
        ) from None
    return str(credentials.token), credentials.quota_project_id
