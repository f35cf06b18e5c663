"""A reader of the report, in a real browser that resolves no host."""

import csv
import os
import shutil
import time

import pytest
from selenium import webdriver
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

DESKTOP, PHONE = {"width": 1200, "height": 700}, {"width": 375, "height": 700}
_LAYOUT_IS_SOUND = """
const charts = [...document.querySelectorAll("section:not([hidden]) > div:not([hidden]) > .chart")];
const cells = [...document.querySelectorAll("section:not([hidden]) td")];
return document.documentElement.scrollWidth <= innerWidth
  && cells.every((cell) => cell.getBoundingClientRect().right <= innerWidth)
  && charts.every((chart) => {
    const box = chart.getBoundingClientRect(), drawn = chart.querySelector("svg").getBoundingClientRect();
    return box.height > 200 && Math.abs(drawn.height - box.height) < 2 && Math.abs(drawn.width - box.width) < 2;
  });
"""


def _found(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(
        f"{names[0]} is missing"
    )


def start(name, downloads):
    if name == "chromium":
        options = webdriver.ChromeOptions()
        options.binary_location = _found("chromium", "google-chrome")
        arguments = ["--headless", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"]
        for argument in arguments + ["--no-sandbox"] * (getattr(os, "geteuid", lambda: 1)() == 0):
            options.add_argument(argument)
        options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
        kind, service = webdriver.Chrome, webdriver.ChromeService(_found("chromedriver"))
    else:
        options = webdriver.FirefoxOptions()
        options.binary_location = _found("firefox-esr", "firefox")
        options.add_argument("--headless")
        options.set_preference("network.dns.disabled", True)
        options.set_preference("browser.download.folderList", 2)
        options.set_preference("browser.download.dir", str(downloads))
        kind, service = webdriver.Firefox, webdriver.FirefoxService(_found("geckodriver"))
    options.enable_bidi = True
    return kind(options=options, service=service)


def eventually(condition):
    deadline = time.monotonic() + 20
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


class Reader:
    def __init__(self, driver, downloads):
        self.driver, self.downloads, self.errors = driver, downloads, []
        self.run = driver.execute_script
        driver.script.add_javascript_error_handler(lambda error: self.errors.append(error.text))

    def visit(self, url):
        self.driver.get("about:blank")
        self.driver.get(url)
        return self

    def resize(self, size):
        context = self.driver.current_window_handle
        self.driver.browsing_context.set_viewport(context=context, viewport=size)
        eventually(lambda: self.run("return innerWidth") == size["width"])
        eventually(lambda: self.run(_LAYOUT_IS_SOUND))

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        """Of the elements that are shown."""
        shown = "[...document.querySelectorAll(arguments[0])].filter((e) => e.checkVisibility())"
        return self.run(
            f"return {shown}.map((e) => (e.innerText ?? e.textContent).trim())", selector
        )

    def text(self, selector):
        return " ".join(self.texts(selector))

    def column(self, section, title):
        return self.texts(f'#{section} td[data-title="{title}"]')

    def rows(self, section, *titles):
        return list(zip(*(self.column(section, title) for title in titles), strict=True))

    def sections(self):
        return self.run(
            "return [...document.querySelectorAll('section:not([hidden])')].map((s) => s.id)"
        )

    def click(self, within, text):
        target = self.run(
            """const [within, text] = arguments, all = document.querySelectorAll(`${within} :is(button, summary)`);
            const found = [...all].find((each) => each.textContent.startsWith(text) && each.checkVisibility());
            found.scrollIntoView({ block: "center" });
            return found;""",
            within,
            text,
        )
        target.click()

    def search(self, text, enter=False):
        box = self.find("#search")
        box.send_keys(Keys.CONTROL, "a")
        box.send_keys(text or Keys.BACKSPACE, *[Keys.ENTER] * enter)

    def choose(self, group):
        Select(self.find("#group")).select_by_visible_text(group)

    def in_view(self, selector):
        box = "arguments[0].getBoundingClientRect()"
        return self.run(
            f"return {box}.top >= 0 && {box}.bottom <= innerHeight", self.find(selector)
        )

    def chart(self, section):
        return self.run("return arguments[0].data", self.find(f"#{section} .chart"))

    def download(self, section):
        """The file's name, and its rows."""
        self.click(f"#{section}", "Download")
        [file] = eventually(lambda: [f for f in self.downloads.glob("*.csv") if f.stat().st_size])
        with file.open(encoding="utf-8-sig", newline="") as text:
            rows = list(csv.DictReader(text))
        file.unlink()
        return file.name, rows
