"""Uses the explorer as a person does, in its dialog or as a page, and checks it with pandas."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from som_sheets import samples

ODD_NAMES = [
    "<script>document.title = 'ran'</script>",
    '</script><img src=x onerror="window.ran = 1">',
    "=1+1",
    'Say "hi", it\'s // `here` {{data}}',
    "שרה כהן",
    "山田 太郎",
    "Zoë Ångström",
]
NUMBERS = ["Orders", "Basket value", "Days since order", "Tenure (years)", "Discount use (%)"]
SIZE = {"rows": 8, "columns": 12}


def customers():
    """Made up, with odd names, a few blanks, and a column that is to be ignored."""
    header, *rows = samples.customers()
    table = pd.DataFrame(rows, columns=header).rename(columns={header[0]: "Name"})
    table.loc[: len(ODD_NAMES) - 1, "Name"] = ODD_NAMES
    table.loc[20::37, "Basket value"] = None
    return table.assign(Private=[f"private-{at % 9}" for at in range(len(table))])


def number(text):
    """A figure as it is shown, within the rounding of its last digit."""
    digits, sign = re.search(r"(-?[\d,]+(?:\.\d+)?)(%?)", text).groups()
    unit = 0.01 if sign else 1
    last_digit = unit / 10 ** len(digits.partition(".")[2])
    return pytest.approx(float(digits.replace(",", "")) * unit, abs=0.5001 * last_digit)


def statistic(rows, title, name):
    column, _, level = title.partition(": ")
    values = rows[column].dropna()
    return (values == level).mean() if level else values.agg(name or "mean")


class Explorer:
    def __init__(self, page, root=None):
        self.page, self.root = page, root or page
        self.find = self.root.locator
        self.notice = self.find("#notice")
        self.wait()

    def wait(self):
        expect(self.find("body[aria-busy=false]")).to_be_visible(timeout=30_000)

    def press(self, name):
        self.root.get_by_role("button", name=name, exact=True).click()

    def pick(self, *segments):
        for at, segment in enumerate(segments):
            self.find(".segment").nth(segment - 1).click(modifiers=["Shift"] if at else [])

    def type_name(self, name):
        self.root.get_by_label("Segment name").fill(name)
        self.page.keyboard.press("Enter")

    def search(self, text):
        self.root.get_by_role("combobox", name="Search").fill(text)
        self.page.keyboard.press("Enter")

    @property
    def names(self):
        return self.find(".segment .name").all_text_contents()

    @property
    def colours(self):
        read = "(bars) => bars.map((it) => it.style.getPropertyValue('--colour'))"
        return [int(it[1:], 16) for it in self.find(".segment .bar").evaluate_all(read)]

    @property
    def sizes(self):
        texts = self.find(".segment small > :first-child").all_text_contents()
        return [int(text.split()[0].replace(",", "")) for text in texts]

    @property
    def tiles(self):
        parts = "(tiles) => tiles.map((it) => [...it.children].map((part) => part.textContent))"
        found = self.find("#details .tile").evaluate_all(parts)
        return {title: (figure, *aside) for figure, title, *aside in found}

    @property
    def traits(self):
        """Each line's title, statistic, figure, and what stands beside or below it."""
        return self.find("#details .trait").evaluate_all(
            """(lines) => lines.map((line) => ['bdi', 'bdi + small', 'b', 'b + small, .usual'].map(
                (part) => line.querySelector(part)?.textContent.trim() ?? ''))"""
        )

    def point(self, row, column):
        """The middle of a unit of a rectangular map of SIZE."""
        box, margin = self.find("#map").bounding_box(), 5
        side = (box["width"] - 2 * margin) / SIZE["columns"]
        return box["x"] + margin + (column - 0.5) * side, box["y"] + margin + (row - 0.5) * side

    def drag(self, first, *others):
        self.page.mouse.move(*self.point(*first))
        self.page.mouse.down()
        for each in others:
            self.page.mouse.move(*self.point(*each), steps=2)
        self.page.mouse.up()

    def lasso(self, rows, columns):
        """Round the first so many rows and columns."""
        self.drag((0.7, 0.7), (0.7, columns + 0.3), (rows + 0.3, columns + 0.3), (rows + 0.3, 0.7))

    def check_selection(self, table, chosen):
        """Every figure in the details. `chosen` flags rows of the table."""
        count, share = self.tiles["rows"]
        assert (chosen.sum(), chosen.mean()) == (number(count), number(share))
        rate, lift = self.tiles["Cancelled: Yes"]
        cases = table["Cancelled"] == "Yes"
        assert cases[chosen].mean() == number(rate)
        assert cases[chosen].mean() / cases.mean() == number(lift)
        assert len(self.traits) >= 2
        for title, name, own, rest in self.traits:
            assert statistic(table[chosen], title, name) == number(own)
            assert statistic(table[~chosen], title, name) == number(rest)
