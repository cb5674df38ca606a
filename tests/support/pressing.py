"""A person at a page, who can only press what they can see."""

from urllib.parse import parse_qs

from axe_playwright_python.sync_playwright import Axe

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
_FURTHER_ON = 4


class Person:
    def __init__(self, browser, keyboard=False, scripts=True, **options):
        device = DESKTOP if keyboard else PHONE
        self.page = browser.new_context(
            **device, java_script_enabled=scripts, reduced_motion="reduce", **options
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

    def draft(self, notation):
        """Find the link to this draft, open whatever hides it, and press it."""
        links = self.page.locator("a[data-step]")
        hrefs = links.evaluate_all("(all) => all.map((each) => each.getAttribute('href'))")
        drafts = [parse_qs(href[1:])["move"][0] for href in hrefs]
        ways = [links.nth(index) for index, each in enumerate(drafts) if each == notation]
        link = next((each for each in ways if each.is_visible()), ways[-1])
        if not link.is_visible() and (sheet := link.evaluate("(it) => it.closest('.sheet').id")):
            openers = self.page.locator(f"a[href='#{sheet}']:not([aria-hidden]):visible")
            if openers.count():
                self.press(openers.last)
        while (closed := link.locator("xpath=ancestor::details[not(@open)]/summary")).count():
            self.press(closed.first)
        self.press(link)
        self.page.locator(f'#notation code:first-of-type:text-is("{notation}")').wait_for(
            state="attached"
        )

    def play(self):
        with self.page.expect_navigation():
            self.press(self.page.locator("#play-button"))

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
        assert serious == [], self.page.url
