import pytest

import som_sheets
from tests.som_sheets.segments.placing.shop import sales


@pytest.mark.parametrize(
    ("levels", "every", "event"),
    [(("Churned", "Active"), 2, "Churned"), (("Red", "Blue"), 5, "Red"), (("No", "Yes"), 9, "Yes")],
)
def test_the_level_that_any_line_gives_a_customer_is_the_one_whose_rate_is_told(
    levels, every, event
):
    """Red is rare among the lines, and yet most customers have one that is."""
    lines = sales()
    lines["Mark"] = [levels[at % every > 0] for at in range(len(lines))]
    if event == "Yes":
        lines.loc[lines["Customer"].astype(int) % 3 == 0, "Mark"] = "No"
    outcome = som_sheets.analyze(lines, group_by="Customer", outcome="Mark").outcome
    expected = (lines["Mark"] == event).groupby(lines["Customer"]).any().mean()
    assert (outcome.level, outcome.rate) == (event, pytest.approx(expected))
    assert expected > 0.5
