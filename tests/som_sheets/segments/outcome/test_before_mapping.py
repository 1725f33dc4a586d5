import numpy as np
import pytest

from tests.som_sheets.segments.tables import add


@pytest.fixture
def deals():
    rng = np.random.default_rng(0)
    size, calls = rng.lognormal(5, 1, 300).round(2), rng.poisson(6, 300)
    won = rng.random(300) < calls / 20
    columns = [size, calls, (won * size / 10).round(2), np.where(won, "Yes", "No")]
    return [["y", "Calls", "Commission", "Y"], *zip(*(it.tolist() for it in columns), strict=True)]


@pytest.mark.parametrize("job", ["inspect", "prepare"])
def test_the_roles_shown_beforehand_are_those_of_the_map(service, deals, job):
    options = {"tab_id": add(service, deals)["tab_id"], "outcome": "Y (2)"}
    shown, used = (
        {it["name"]: it["role"] for it in service.run(name, **options)["table"]["columns"]}
        for name in (job, "analyze")
    )
    assert shown == used
    assert shown["Commission"] == "ignore"


@pytest.mark.parametrize(("given", "name"), [("Y", "Y (2)"), ("y", "y")])
def test_of_headers_that_differ_only_in_case_the_exact_one_is_meant(service, deals, given, name):
    reply = service.run("analyze", tab_id=add(service, deals)["tab_id"], outcome=given)
    assert reply["outcome"]["name"] == name
