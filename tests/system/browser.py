"""Real Chromium, and a report as its reader meets it."""

import io
import json
import os
import shutil

from harness import wait_for
from PIL import Image
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--force-color-profile=srgb",
    "--force-prefers-reduced-motion",
]


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    assert found, f"there is no {names[0]} on PATH; ./dev test installs it"
    return found


def start_chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium", "chromium-browser", "google-chrome")
    # Chromium will not start its sandbox as root.
    for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    options.ignore_local_proxy_environment_variables()
    return webdriver.Chrome(service=Service(program("chromedriver")), options=options)


class Page:
    def __init__(self, driver, path, width=1440, height=900, shows="#stage"):
        self.driver = driver
        self.address = path.as_uri()
        driver.get("about:blank")
        self.complaints()
        self.requests()
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        driver.get(self.address)
        wait_for(lambda: not self.all("#opening") or "cannot" in self.text("body"))
        assert self.all(shows), self.text("body")
        self.settle()

    def complaints(self):
        """What the console was told since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")]

    def requests(self):
        """The addresses asked for since the last call."""
        events = (json.loads(e["message"])["message"] for e in self.driver.get_log("performance"))
        sent = (event for event in events if event["method"] == "Network.requestWillBeSent")
        return [event["params"]["request"]["url"] for event in sent]

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def settle(self):
        """Waits until all that was asked for is painted."""
        self.driver.execute_async_script("""
            const check = () => requestAnimationFrame(
                document.querySelector("[aria-busy=true]") ? check : () => arguments[0]());
            requestAnimationFrame(check);""")

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def one(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def text(self, selector):
        return self.one(selector).get_property("textContent")

    def rows(self, section):
        return self.run(
            "return [...document.querySelectorAll(arguments[0])]"
            ".map(row => [...row.cells].map(cell => cell.innerText))",
            f"{section} tbody tr",
        )

    def click(self, selector):
        self.one(selector).click()
        self.settle()

    def press(self, selector, *keys):
        self.one(selector).send_keys(*keys)
        self.settle()

    def options(self, selector):
        return [option.text for option in Select(self.one(selector)).options]

    def chosen(self, selector):
        return Select(self.one(selector)).first_selected_option.text

    def choose(self, selector, name):
        Select(self.one(selector)).select_by_visible_text(name)
        self.settle()

    def seek(self, frame):
        self.run(
            "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('input'))",
            self.one("#time-slider"),
            frame,
        )
        self.settle()

    def frame(self):
        return int(self.one("#time-slider").get_property("value"))

    def map_box(self):
        return self.run("return document.querySelector('.surface').getBoundingClientRect()")

    def point_at(self, pixel, drag_to=None):
        actions = ActionBuilder(self.driver, duration=0)
        mouse = actions.pointer_action.move_to_location(*pixel)
        if drag_to:
            mouse.pointer_down().move_to_location(*drag_to).pointer_up()
        actions.perform()

    def reading(self, pixel):
        """What the map says of a pixel of the window, and where it says that is."""
        self.point_at(pixel)
        value, place = self.run(
            "return [...document.querySelector('.reading').children].map(e => e.textContent)"
        )
        return value, tuple(map(float, place.split(", ")))

    def locator(self):
        """A function from places in the level to pixels, learnt from two readings."""
        box = self.map_box()
        pixels = [
            (round(box["x"] + box["width"] * share), round(box["y"] + box["height"] * share))
            for share in (0.1, 0.9)
        ]
        places = [self.reading(pixel)[1] for pixel in pixels]
        self.point_at((0, 0))
        axes = list(zip(*pixels, *places, strict=True))
        return lambda *place: tuple(
            round(first + (last - first) * (value - low) / (high - low))
            for value, (first, last, low, high) in zip(place, axes, strict=True)
        )

    def picture(self):
        return Image.open(io.BytesIO(self.driver.get_screenshot_as_png())).convert("RGB")
