"""Access tokens for the command line and Python. The service holds no credentials."""

from pathlib import Path

import google.auth
from google.auth.credentials import Credentials, with_scopes_if_required
from google.auth.exceptions import GoogleAuthError
from google.auth.transport.requests import Request
from google.oauth2 import service_account

from sheets_adapter.errors import SheetsError

SCOPES = ["https://www.googleapis.com/auth/spreadsheets"]
_CLOUD_SCOPE = "https://www.googleapis.com/auth/cloud-platform"  # gcloud insists on it.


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
            f"Could not sign in to Google ({type(error).__name__}). Make an OAuth client of "
            "your own and run `gcloud auth application-default login --client-id-file=FILE "
            f"--scopes={SCOPES[0]},{_CLOUD_SCOPE}`, or pass a service account's key file with "
            "--credentials. docs/setup.md has the steps, under Signing in.",
        ) from None
    return str(credentials.token), credentials.quota_project_id


def access_token(credentials: object) -> tuple[str, str | None]:
    """The same from credentials that the caller has made with google-auth."""
    if not isinstance(credentials, Credentials):
        raise SheetsError(
            401,
            "no_credentials",
            "The credentials must come from google-auth or be an access token, not "
            f"{type(credentials).__name__}.",
        )
    scoped = with_scopes_if_required(credentials, SCOPES)  # type: ignore[no-untyped-call]
    try:
        if not scoped.valid:
            scoped.refresh(Request())
    except GoogleAuthError as error:
        message = f"Could not sign in to Google ({type(error).__name__}). Sign in again."
        raise SheetsError(401, "no_credentials", message) from None
    return str(scoped.token), scoped.quota_project_id
