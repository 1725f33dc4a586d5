"""Uses the browser view as a person does."""

import io
import json

from PIL import Image
from playwright.sync_api import expect

from local_sheets.a1 import parse_area


class View:
    def __init__(self, page, host):
        self.page = page
        self.host = host
        self.toast = page.locator("#toast")
        self.dialog = page.get_by_role("dialog")
        self.sidebar = page.frame_locator("#sidebar iframe")

    @property
    def tab(self):
        """The model of the active tab."""
        return self.host.book.tab(self.host.active_tab_id)

    def last_reply(self):
        return json.loads(self.host.fetches[-1].reply)

    def choose(self, label, menu="SOM"):
        """Click a menu item, without waiting for it to end."""
        self.page.get_by_role("button", name=menu, exact=True).click()
        self.page.get_by_role("menuitem", name=label, exact=True).click()

    def run(self, label):
        """Click a menu item that asks nothing, and wait for its result to be drawn."""
        self.choose(label)
        expect(self.page.locator("#running")).to_be_hidden(timeout=30_000)
        self.settle()

    def open_tab(self, title):
        tab = self.page.get_by_role("tab", name=title, exact=True)
        tab.click()
        expect(tab).to_have_attribute("aria-selected", "true")
        self.settle()

    def settle(self):
        """Wait until the page has drawn the changes that it knows of."""
        self.page.wait_for_selector("#grid[aria-busy=false]")

    def catch_up(self):
        """Wait until the page has drawn a change made behind its back."""
        for _ in range(2):
            self.page.wait_for_event("requestfinished", lambda asked: asked.url.endswith("/sync"))
        self.settle()

    def select(self, a1):
        self.page.get_by_label("Name box").fill(a1)
        self.page.keyboard.press("Enter")
        self.settle()

    def type_into(self, a1, text):
        self.select(a1)
        self.page.keyboard.type(text)
        self.page.keyboard.press("Enter")
        self.catch_up()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.catch_up()

    @property
    def selection(self):
        return self.page.get_by_label("Name box").input_value()

    def text(self, a1):
        """What the value bar shows for a cell."""
        self.select(a1)
        return self.page.get_by_label("Value", exact=True).input_value()

    def box(self, a1):
        """Where a cell is in the page, once scrolled to."""
        self.select(a1)
        return self.page.locator("#editor").bounding_box()

    def centre(self, a1):
        box = self.box(a1)
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def pixels(self, a1):
        """How often each "#rrggbb" is on the screen in a cell, inside the cursor's outline."""
        box = self.box(a1)
        inner = {"x": box["x"] + 2, "y": box["y"] + 2}
        inner |= {"width": box["width"] - 4, "height": box["height"] - 4}
        picture = Image.open(io.BytesIO(self.page.screenshot(clip=inner))).convert("RGB")
        return {f"#{bytes(rgb).hex()}": count for count, rgb in picture.getcolors(2**24)}

    def fill(self, a1):
        pixels = self.pixels(a1)
        return max(pixels, key=pixels.get)

    def stored_fill(self, a1):
        area = parse_area(a1, 1, 1)
        return self.tab.fill(area.top, area.left)
