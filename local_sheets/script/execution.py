"""One run of one function, in a JavaScript context that starts empty, as each does at Google."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import quickjs

from local_sheets.script.errors import GoogleError, ScriptError
from local_sheets.script.services import Services

STAND_INS = Path(__file__).with_name("google.js")


def execute(
    files: Mapping[str, str], services: Services, function: str, values: Sequence[Any]
) -> Any:
    # A fault of the host, such as a missing stand-in, is raised even if the script catches it.
    faults: list[Exception] = []

    def call_python(name: str, values_json: str) -> str:
        try:
            return json.dumps({"value": getattr(services, name)(*json.loads(values_json))})
        except Exception as error:
            if not isinstance(error, GoogleError):
                faults.append(error)
            return json.dumps({"error": str(error) or type(error).__name__})

    values_json = json.dumps(values, allow_nan=False)
    context, enter = quickjs.Context(), None
    try:
        context.add_callable("callPython", call_python)
        enter = context.eval(STAND_INS.read_text(encoding="utf-8"))
        for name, code in files.items():
            if name.endswith(".gs"):
                context.eval(code + "\n;undefined")
        outcome = json.loads(enter(function, values_json))
    except quickjs.JSException as error:
        outcome = {"error": str(error)}
    finally:
        services.release_lock()
        del context, enter  # QuickJS must be freed by its own thread, not through a traceback.
    if faults:
        raise faults[0]
    if "error" in outcome:
        raise ScriptError(outcome["error"])
    return outcome.get("value")
