"""Driving the report and the review page."""

import csv
import json
import re

from playwright.sync_api import expect

ODD_NAMES = ("<img src=x onerror=alert(1)>", "</script><!--", "=1+1", 'Zoë, "Z"')


def table(study, name):
    with (study / f"{name}.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, strict=True))


def contents(report):
    """What a report's pages are drawn from."""
    return json.loads(re.search(r'id="contents">(.*?)</script>', report.read_text(encoding="utf-8"))[1])


class Tab:
    """A browser's tab. Each step returns once the page has been drawn, and what goes wrong in it is kept."""

    def __init__(self, page):
        self.page, self.errors, self.requests = page, [], []
        self.listeners = {
            "pageerror": lambda error: self.errors.append(error.message),
            "dialog": lambda dialog: (self.errors.append("an alert"), dialog.dismiss()),
            "console": lambda line: "Content Security Policy" in line.text and self.errors.append(line.text),
            "request": lambda request: self.requests.append(request.url),
        }
        for event, listener in self.listeners.items():
            page.on(event, listener)
        page.set_viewport_size({"width": 1280, "height": 800})

    def leave(self):
        self.page.goto("about:blank")
        for event, listener in self.listeners.items():
            self.page.remove_listener(event, listener)
        assert not self.errors

    def __call__(self, selector, **options):
        return self.page.locator(selector, **options)

    def settle(self):
        # A click on a link begins its drawing in a task of its own.
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        expect(self("main")).to_have_attribute("aria-busy", "false", timeout=30_000)

    def open(self, address, place=""):
        self.page.goto(f"{address if isinstance(address, str) else address.as_uri()}#/{place}")
        self.settle()

    def click(self, selector, **options):
        self(selector, **options).first.click()
        self.settle()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def enter(self, key, text):
        """Opens a dialog by its key, types, and takes the first choice."""
        self.press(key)
        self.page.keyboard.insert_text(text)
        self.press("Enter")

    def text(self, selector="main"):
        return self(selector).first.inner_text()

    def texts(self, selector):
        return self(selector).all_inner_texts()

    def pictures(self, selector="main img"):
        """The sizes of pictures, all of which must load."""
        load = """(pictures) => Promise.all(pictures.map(async (picture) => {
          picture.loading = 'eager';
          await picture.decode();
          return [picture.naturalWidth, picture.naturalHeight];
        }))"""
        return [tuple(size) for size in self(selector).evaluate_all(load)]

    def is_wider_than_the_window(self):
        return self.page.evaluate("document.documentElement.scrollWidth > innerWidth")
