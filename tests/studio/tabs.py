"""A tab of Chromium on the studio."""

import shlex

from playwright.sync_api import expect

expect.set_options(timeout=90_000)


class Tab:
    def __init__(self, page):
        self.page = page

    def __call__(self, selector):
        return self.page.locator(selector)

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def row(self, card):
        return self("#sheets tr").filter(has=self.field(f"{card}, name"))

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).first.click()

    def go(self, name):
        self.page.get_by_role("tab", name=name).click()

    def edit(self, label, text):
        self.field(label).fill(text)
        self.field(label).press("Enter")

    def wait(self, state="final"):
        expect(self("body")).to_have_attribute("data-figures", state)

    def levels(self):
        """Each seat's wins and the turns, each from before and now."""
        self.wait()
        rows = self(".levels tbody tr").all()
        return [
            [float(c.get_attribute("data-value")) for c in r.locator(".number").all()] for r in rows
        ]

    def name_version(self, name):
        self.go("Versions")
        self("#version-name").fill(name)
        self.press("Name this version")
        expect(self(".history h3").first).to_have_text(name)

    def finish(self, title):
        """Waits for a study, and gives what the page then says of it."""
        expect(self(".finished li").first).to_contain_text(title)
        expect(self(".job")).to_have_count(0)
        return self("#finished").text_content()

    def make(self, move):
        step = self(".game").get_attribute("data-step")
        move.click()
        expect(self(".game")).not_to_have_attribute("data-step", step)


def assert_equals_its_command(tab, cli):
    levels, words = tab.levels(), shlex.split(tab("#command pre").inner_text())
    figures = cli(*words[1:], "--json", "--no-report").json["cells"][0]["metrics"]
    assert [levels[0][-1], levels[-1][-1]] == [figures[k]["value"] for k in ("seat_1_win", "turns")]
    return figures
