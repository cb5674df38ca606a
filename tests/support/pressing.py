"""A person at a page, who can only press what they can see."""

import time
from contextlib import suppress
from urllib.parse import parse_qs

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import TimeoutError as Unanswered

from pbem.service.people.tokens import TABLE

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 900}}

_SMALL_TARGETS = """() =>
  [...document.querySelectorAll("a, button, summary, input, select, textarea")]
    .filter((each) => each.checkVisibility())
    .map((each) => [each, each.getBoundingClientRect()])
    .filter(([, box]) => Math.min(box.width, box.height) < 43.9)
    .map(([each]) => each.outerHTML.slice(0, 120))"""
_WHERE_IS_THE_FOCUS = "(it) => it.compareDocumentPosition(document.activeElement)"
_PASS_THE_MOMENT = """() =>
  document.getAnimations().forEach((each) => each.animationName === "shield" && each.finish())"""
_SHEET_AROUND = """(it) => {
  const sheet = it.closest(".sheet");
  return sheet && !sheet.checkVisibility() && sheet.id;
}"""
_FURTHER_ON = 4


class Person:
    def __init__(self, browser, keyboard=False, scripts=True, **options):
        device = (DESKTOP if keyboard else PHONE) | options
        self.page = browser.new_context(
            **device, java_script_enabled=scripts, reduced_motion="reduce"
        ).new_page()
        self.keyboard, self.errors = keyboard, []
        self.page.on(
            "console", lambda message: message.type == "error" and self.errors.append(message.text)
        )
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))

    def pause(self):
        """Let the moment pass in which the page ignores a tap, without really waiting."""
        self.page.evaluate(_PASS_THE_MOMENT)

    def press(self, target):
        if not self.keyboard:
            target.wait_for()
            self.pause()
            target.tap()
            return
        element = target.element_handle()
        for _ in range(400):
            way = element.evaluate(_WHERE_IS_THE_FOCUS)
            if not way:
                self.page.keyboard.press("Enter")
                return
            self.page.keyboard.press("Shift+Tab" if way & _FURTHER_ON else "Tab")
        raise AssertionError(f"the keyboard cannot reach {target}")

    def double_tap(self, target, gap):
        """Two taps on one spot, whatever has come to be there `gap` milliseconds later."""
        self.reveal(target)
        self.tap_quickly(target, target, gap)

    def tap_quickly(self, first, second, gap):
        self.pause()
        first.tap(trial=True)
        boxes = [first.bounding_box(), second.bounding_box()]
        # Not through Playwright, which would hold the second tap until a new page is there.
        finger = self.page.context.new_cdp_session(self.page)
        for box, wait in zip(boxes, (gap / 1000, 0), strict=True):
            due = time.monotonic() + wait
            spot = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
            for kind, points in (("touchStart", [spot]), ("touchEnd", [])):
                touch = {"type": kind, "touchPoints": points}
                with suppress(Unanswered):  # it is sent, but a page that is going may never answer
                    finger.send("Input.dispatchTouchEvent", touch, timeout=100)
            time.sleep(max(0, due - time.monotonic()))

    def reveal(self, target):
        """Open the sheet and the folds that hide it."""
        if not target.is_visible() and (sheet := target.evaluate(_SHEET_AROUND)):
            self.press(self.page.locator(f"a[href='#{sheet}']:not([aria-hidden]):visible").last)
        while (closed := target.locator("xpath=ancestor::details[not(@open)]/summary")).count():
            self.press(closed.first)

    def draft(self, notation):
        """Find the link to this draft, open whatever hides it, and press it."""
        links = self.page.locator("a[data-step]")
        hrefs = links.evaluate_all("(all) => all.map((each) => each.getAttribute('href'))")
        drafts = [parse_qs(href[1:])["move"][0] for href in hrefs]
        ways = [links.nth(index) for index, each in enumerate(drafts) if each == notation]
        link = next((each for each in ways if each.is_visible()), ways[-1])
        self.reveal(link)
        self.press(link)
        self.page.locator(f'#notation code:first-of-type:text-is("{notation}")').wait_for(
            state="attached"
        )

    def play(self):
        with self.page.expect_navigation():
            self.press(self.page.locator("#play-button"))

    def follow(self, target):
        """Presses something that leads to another page."""
        self.reveal(target)
        with self.page.expect_navigation():
            self.press(target)

    def check_layout(self):
        width = self.page.viewport_size["width"]
        assert self.page.evaluate("document.documentElement.scrollWidth") <= width, self.page.url
        assert self.page.evaluate(_SMALL_TARGETS) == [], self.page.url
        assert self.errors == []

    def check_access(self):
        found = Axe().run(self.page).response["violations"]
        serious = [
            (each["id"], each["nodes"][0]["html"])
            for each in found
            if each["impact"] in ("serious", "critical")
        ]
        assert serious == [], (self.page.url, serious)

    def check_page(self, url=None):
        """With every fold open."""
        assert url is None or self.page.goto(url).status == 200
        self.page.evaluate("document.querySelectorAll('details').forEach((it) => it.open = true)")
        self.check_layout()
        self.check_access()


def link_to_turn(site, game):
    table = site.table(game)
    seat = table.to_move
    return site.parts.links.game(seat, table.person(seat), table.prompt_of(seat))


def link_to_table(site, game, name):
    table = site.table(game)
    seat = next(each for each in table.seats if each.name == name)
    return site.parts.links.game(seat, table.person(seat), TABLE)
