"""Stands in for gcloud: the commands that deploy.sh uses, on a project kept in a JSON file."""

import json
import os
import sys
from pathlib import Path

path = Path(os.environ["STAND_IN_STATE"])
state = json.loads(path.read_text())
words = [word for word in sys.argv[1:] if not word.startswith("--")]
flags = dict(word[2:].partition("=")[::2] for word in sys.argv[1:] if word.startswith("--"))


def require(condition, complaint):
    if not condition:
        sys.exit(f"ERROR: {complaint}")


def answer():
    require(flags["project"] == "my-project", "no such project")
    for command, times in state["failures"].items():
        if times and " ".join(words).startswith(command):
            state["failures"][command] -= 1
            require(False, "unavailable")
    api = {"run": "run", "secrets": "secretmanager", "iam": "iam"}.get(words[0])
    require(not api or f"{api}.googleapis.com" in state["apis"], "the API is off")
    match words:
        case ["services", "enable", *apis]:
            state["apis"] = apis
        case ["iam", "service-accounts", "describe", account]:
            require(account in state["accounts"], "not found")
        case ["iam", "service-accounts", "create", name]:
            account = f"{name}@my-project.iam.gserviceaccount.com"
            require(account not in state["accounts"], "it exists")
            state["accounts"].append(account)
        case ["projects" | "secrets", "add-iam-policy-binding", _]:
            account = flags["member"].removeprefix("serviceAccount:")
            require(account in state["accounts"], "no such account")
            state["roles"][flags["role"]] = account
        case ["secrets", "describe", name]:
            require(name in state["secrets"], "not found")
        case ["secrets", "create", name]:
            require(name not in state["secrets"], "it exists")
            state["secrets"][name] = []
        case ["secrets", "versions", "list", name]:
            print(len(state["secrets"][name]) or "")
        case ["secrets", "versions", "add", name]:
            state["secrets"][name].append(sys.stdin.read())
        case ["run", "services", "list"]:
            template = {"spec": {"containers": [{"env": state["env"]}]}}
            service = {"metadata": {"name": "som-sheets"}, "spec": {"template": template}}
            print(json.dumps([service] if state["env"] else []))
        case ["run", "deploy", _]:
            deploy()
        case ["run", "services", "describe", _]:
            print("https://som-sheets.example")
        case _:
            require(False, f"the stand-in does not know {words}")


def deploy():
    """As in an organisation made since May 2024."""
    roles = state["roles"]
    variable, secret = flags["update-secrets"].removesuffix(":latest").split("=")
    kept = [each for each in state["env"] if each["name"] != flags.get("remove-env-vars")]
    require(not any("value" in each for each in kept), "the variable has a different type")
    require(
        {"cloudbuild.googleapis.com", "artifactregistry.googleapis.com"} <= {*state["apis"]}, "off"
    )
    require(Path(flags["source"], "Dockerfile").exists(), "no source")
    require("no-invoker-iam-check" in flags, "no one could call it")
    require(flags["build-service-account"].endswith(f"/{roles['roles/run.builder']}"), "no role")
    require(flags["service-account"] == roles["roles/secretmanager.secretAccessor"], "no role")
    require(state["secrets"][secret], "the secret has no version")
    state["env"] = [{"name": variable, "valueFrom": {"secretKeyRef": {"name": secret}}}]


state["calls"].append(sys.argv[1:])
try:
    answer()
finally:
    path.write_text(json.dumps(state))
