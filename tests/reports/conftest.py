"""Real browsers for the pages."""

import os
import shutil
from functools import cache

import pytest

from support.browsers import DESKTOP, PHONE, SIDEWAYS, Chromium, running_firefox, running_webkit

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
FLAGS = [
    "--disable-background-networking",
    # The rest halve the work of opening a page on a machine with no graphics card.
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--disable-accelerated-2d-canvas",
    "--in-process-gpu",
    "--disable-features=RenderDocument,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,"
    "WebUIReloadButton,PaintHolding,BackForwardCache,SpareRendererForSitePerProcess",
]
TOUCHED = {"has_touch": True, "is_mobile": True}
missing = pytest.fail if os.environ.get("CUBEWORKS_REQUIRE_BROWSER") else pytest.skip


@pytest.fixture(scope="module")
def browser():
    """One for each module, as Playwright's event loop would be in the way of other tests."""
    names = [os.environ["CUBEWORKS_BROWSER"]] if os.environ.get("CUBEWORKS_BROWSER") else BROWSERS
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        missing(f"no browser: looked for {', '.join(names)}; install one or set CUBEWORKS_BROWSER")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        missing("playwright isn't installed")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=FLAGS)
        yield chromium
        chromium.close()


@pytest.fixture(scope="module")
def tabs(browser):
    """A tab for each kind of device, kept between tests as a new one is slow to start."""

    @cache
    def tab(phone):
        return browser.new_page(offline=True, **TOUCHED if phone else {})

    return tab


@pytest.fixture
def open_html(tabs, tmp_path):
    """Opens HTML from a file. The test fails if a page logs anything or asks for anything else.

    Unless `animated`, motion is reduced: a step shows its end at once, and needs no waiting for.
    """
    file, watched, complaints = tmp_path / "page.html", set(), []
    listeners = {
        "console": lambda message: complaints.append(message.text),
        "pageerror": lambda error: complaints.append(error.stack),
        "request": lambda asked: asked.url == file.as_uri() or complaints.append(asked.url),
    }

    def open_page(html, screen=DESKTOP, animated=False):
        tab = tabs(screen in (PHONE, SIDEWAYS))
        tab.set_viewport_size(screen)
        if tab not in watched:
            watched.add(tab)
            for event, listener in listeners.items():
                tab.on(event, listener)
        file.write_text(html, encoding="utf-8")
        tab.emulate_media(reduced_motion="no-preference" if animated else "reduce")
        tab.goto(file.as_uri())
        return tab

    yield open_page
    for tab in watched:
        for event, listener in listeners.items():
            tab.remove_listener(event, listener)
    assert complaints == []


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not (program := shutil.which("firefox") or shutil.which("firefox-esr")):
        missing("Firefox isn't installed")
    with running_firefox(program, tmp_path_factory.mktemp("firefox")) as running:
        yield running


@pytest.fixture(scope="module")
def webkit(tmp_path_factory):
    if not all(map(shutil.which, ("WebKitWebDriver", "xvfb-run"))):
        missing("WebKit needs the packages webkit2gtk-driver, xvfb and xauth")
    with running_webkit(tmp_path_factory.mktemp("webkit")) as running:
        yield running


@pytest.fixture
def chromium(open_html):
    return Chromium(open_html)


@pytest.fixture(params=["chromium", "firefox"])
def visitor(request):
    """Each browser in turn, with motion reduced. It is for input, layout and the address, in which
    browsers differ. What the script computes is the same in both."""
    if request.param == "chromium":
        yield request.getfixturevalue("chromium")
        return
    firefox = request.getfixturevalue("firefox")
    firefox.complaints.clear()
    yield firefox
    assert firefox.complaints == []
