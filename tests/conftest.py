import os
import runpy
from pathlib import Path

from hypothesis import settings

OFFLINE = Path(__file__).parent / "offline"
runpy.run_path(str(OFFLINE / "sitecustomize.py"))

# Google's address and default credentials are replaced for the whole run, child processes included.
os.environ.update(
    PYTHONPATH=str(OFFLINE),
    SOM_SHEETS_URL="http://127.0.0.1:9",
    GOOGLE_APPLICATION_CREDENTIALS=str(OFFLINE / "no-such-credentials.json"),
    GCE_METADATA_HOST="127.0.0.1:9",
    GCE_METADATA_IP="127.0.0.1:9",
)
os.environ.pop("SOM_SERVICE_KEY", None)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

collect_ignore = ["live"]  # test_live.py runs them against the test spreadsheet.
pytest_plugins = ["tests.fixtures"]
