"""Photograph the first screen of a report: picture.py REPORT.html PICTURE.png."""

import os
import shutil
import sys
from contextlib import contextmanager
from pathlib import Path

NAMES = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM = next(filter(None, map(shutil.which, NAMES)), None)
SCREEN = {"width": 1200, "height": 1000}


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        arguments = ["--disable-background-networking", *as_root]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=arguments)


def main(report, picture):
    if CHROMIUM is None:
        sys.exit("Chromium is not installed")
    with chromium() as browser:
        page = browser.new_page(viewport=SCREEN)
        page.goto(Path(report).resolve().as_uri())
        page.screenshot(path=picture)


if __name__ == "__main__":
    main(*sys.argv[1:])
