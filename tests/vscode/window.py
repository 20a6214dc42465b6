"""A VS Code window in the browser, used with keyboard and mouse as a person would."""

import itertools
import re

from playwright.sync_api import TimeoutError as PlaywrightTimeoutError
from playwright.sync_api import expect

from vscode.code_server import PATIENCE, wait_for

_GLANCE_MS = 3000


class Window:
    def __init__(self, page, server, project):
        self.page = page
        self.server = server
        self.project = project
        self.editor = page.locator(".editor-group-container.active")
        self.squiggles = page.locator(".squiggly-error:visible, .squiggly-warning:visible")
        self.status = page.locator('[id="msls.msls.status"]')
        self.toasts = page.locator(".notifications-toasts .notification-list-item")
        self._quick_input = page.locator(".quick-input-widget")

    def until(self, action, locator, glance=_GLANCE_MS):
        """Repeats `action` until `locator` shows: a busy editor drops keys and closes menus."""

        glances = itertools.count(glance, _GLANCE_MS)

        def attempt():
            action()
            try:
                expect(locator.first).to_be_visible(timeout=next(glances))
            except AssertionError:
                self.press("Escape")
                return False
            return True

        wait_for(attempt, locator)
        return locator.first

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def _open_palette(self):
        # A preview that had the focus takes it along when it closes.
        if not self.page.evaluate("document.hasFocus()"):
            self.page.locator(".part.titlebar").click(position={"x": 100, "y": 10})
        self.press("F1")

    def _go_to(self, query, label):
        box = self._quick_input.locator("input[type=text]")
        glances = itertools.count(_GLANCE_MS, _GLANCE_MS)
        limits = itertools.count(3 * _GLANCE_MS, _GLANCE_MS)

        def attempt():
            # A preview that finishes loading takes the focus, and so closes the palette.
            self.until(self._open_palette, box)
            try:
                box.fill(query, timeout=next(limits))
                self.choice(label).first.wait_for(timeout=next(glances))
                self.choice(label).first.click(timeout=next(limits))
            except PlaywrightTimeoutError:
                # An open palette does not learn of a file or an extension that has come since.
                self.press("Escape")
                return False
            return True

        wait_for(attempt, label)

    def choice(self, label):
        return self._quick_input.locator(".monaco-list-row", has_text=label)

    def answer(self, prompt, text):
        expect(self._quick_input).to_contain_text(prompt)
        self._quick_input.locator("input[type=text]").fill(text)
        self.press("Enter")

    def command(self, title):
        self._go_to(f">{title}", title)

    def open(self, name):
        self._go_to(name, name)
        expect(self.editor.locator(".tab.active")).to_contain_text(name)

    def line(self, text):
        """Inlay hints are part of a line's text, and its spaces are no-break spaces."""
        pattern = re.compile(r"\s".join(map(re.escape, text.split(" "))))
        return self.editor.locator(".view-line", has_text=pattern)

    def lens(self, title):
        return self.editor.locator(".codelens-decoration a", has_text=title).first

    def problem(self, text):
        panel = self.page.locator(".markers-panel")
        if not panel.is_visible():
            self.until(lambda: self.press("Control+Shift+M"), panel)
        return panel.locator(".monaco-list-row", has_text=text)

    def _point_at(self, target):
        """Squiggles lie under the text, and a menu takes no click until the mouse has moved."""
        expect(target.first).to_be_visible()
        if box := target.first.bounding_box():
            self.page.mouse.move(0, 0)
            self.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)

    def code_action(self, title):
        """Picks one of the actions at the first squiggle."""

        def ask():
            self._point_at(self.squiggles)
            self.page.mouse.down()
            self.page.mouse.up()
            # In a menu that is already open, these keys would pick its first action.
            if not self.page.locator(".action-widget").first.is_visible():
                self.press("Control+Period")

        rows = self.page.locator(".action-widget .monaco-list-row", has_text=title)
        action = self.until(ask, rows, 5 * _GLANCE_MS)
        self._point_at(action)
        action.click()

    def hover(self, target, text):
        hover = self.page.locator(".monaco-hover:visible", has_text=text)
        return self.until(lambda: self._point_at(target), hover)

    def toast(self, text):
        return self.toasts.filter(has_text=text).first

    def press_button(self, toast, title):
        # A tooltip of the status bar can lie over the notifications.
        self.page.mouse.move(0, 0)
        self.toast(toast).get_by_role("button", name=title).dispatch_event("click")

    def type(self, text):
        """Key by key, so brackets close and lines indent by themselves."""
        self.page.keyboard.type(text, delay=20)

    def report(self):
        """The Markdown preview."""
        outer = self.page.frame_locator("iframe.webview:visible")
        return outer.frame_locator("#active-frame").locator("body")

    def tidy(self):
        """Closes all editors and notifications, and drops unsaved edits."""
        self.press("Escape")
        self.command("Notifications: Clear All Notifications")
        tabs = self.page.locator(".tabs-container .tab")

        def close_one():
            if tabs.count():
                self.command("View: Revert and Close Editor")
            return not tabs.count()

        wait_for(close_one, "the editors to close")


expect.set_options(timeout=PATIENCE * 1000)
