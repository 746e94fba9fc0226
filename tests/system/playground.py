"""The playground as its visitor meets it, in Chromium."""

import base64
import json
import os

from browser import Page
from harness import wait_for
from selenium.webdriver import ActionChains
from selenium.webdriver.common.actions.action_builder import ActionBuilder

# So that a change to the page can be tried without linking skulkd again.
FOLDER = os.environ.get("SKULK_PLAYGROUND")
SERVER_FLAGS = ["--playground", FOLDER] if FOLDER else []


class Playground(Page):
    def __init__(self, driver, url, mode="", width=1280, height=800, ratio=1, scheme="dark"):
        self.driver = driver
        driver.get("about:blank")
        self.complaints()
        self.requests()
        metrics = {"width": width, "height": height, "deviceScaleFactor": ratio, "mobile": False}
        driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
        driver.get(f"{url}/#{mode}")

    def text(self, selector):
        return self.run("return document.querySelector(arguments[0])?.textContent ?? ''", selector)

    def await_text(self, selector, text):
        wait_for(lambda: text in self.text(selector), 60)

    def figure(self, name):
        """One of the panel's large numbers, as it is written, once there is one."""
        script = """return [...document.querySelectorAll(".figures div")]
            .find(e => e.firstChild.textContent === arguments[0])?.lastChild.textContent"""
        return wait_for(lambda: (text := self.run(script, name)) != "\N{EN DASH}" and text, 60)

    def await_figure(self, name, text):
        wait_for(lambda: self.figure(name) == text, 60)

    def control(self, name):
        return wait_for(lambda: self.all(f'[aria-label="{name}"]'))[0]

    def push(self, name, within="body"):
        """Clicks a button, a tab or a choice."""
        script = """return [...document.querySelectorAll(arguments[1] + " :is(button, a, label)")]
            .filter(e => e.checkVisibility() && !e.disabled)
            .find(e => e.textContent.endsWith(arguments[0]))"""
        wait_for(lambda: self.run(script, name, within), 60).click()

    def type(self, *keys):
        ActionChains(self.driver, duration=0).send_keys(*keys).perform()

    def hold(self, key, until):
        ActionChains(self.driver, duration=0).key_down(key).perform()
        try:
            wait_for(until, 60)
        finally:
            ActionChains(self.driver, duration=0).key_up(key).perform()

    def click_at(self, *pixels):
        actions = ActionBuilder(self.driver, duration=0)
        for pixel in pixels:
            actions.pointer_action.move_to_location(*pixel).click()
        actions.perform()

    def pick(self, *paths):
        self.one("#top input[type=file]").send_keys("\n".join(map(str, paths)))

    def drop(self, *paths):
        data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
        for kind in ("dragEnter", "dragOver", "drop"):
            event = {"type": kind, "x": 300, "y": 300, "data": data}
            self.driver.execute_cdp_cmd("Input.dispatchDragEvent", event)

    def await_level(self, name):
        wait_for(lambda: self.text("#top option") == name, 60)
        self.settle()

    def colour(self, name):
        """One of the theme's, as red, green and blue."""
        script = "return getComputedStyle(document.body).getPropertyValue(arguments[0])"
        return tuple(base64.b16decode(self.run(script, f"--{name}").strip()[1:], casefold=True))

    def ticks(self):
        """The requests and the replies that have crossed WebSockets since the last call."""
        events = [json.loads(e["message"])["message"] for e in self.driver.get_log("performance")]
        return [
            [
                json.loads(event["params"]["response"]["payloadData"])
                for event in events
                if event["method"] == f"Network.webSocketFrame{way}"
                and event["params"]["response"]["opcode"] == 1
            ]
            for way in ("Sent", "Received")
        ]

    def await_tick(self, test=lambda tick: True):
        """The first request from now on, or not yet read, that passes a test."""
        return wait_for(lambda: next(filter(test, self.ticks()[0]), None), 60)

    def await_reply(self, test):
        return wait_for(lambda: next(filter(test, self.ticks()[1]), None), 60)
