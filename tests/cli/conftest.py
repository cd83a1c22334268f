import shutil

import pytest


def _program(*names):
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip(f"needs {names[0]} on the PATH")
    return program


@pytest.fixture(scope="module")
def driver():
    api = pytest.importorskip("playwright.sync_api", reason="needs the extra dev")
    with api.sync_playwright() as started:
        yield started


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    """The folder in which the browsers save files."""
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def browser(driver, downloads):
    """Chromium."""
    offline = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
    ]
    program = _program("chromium", "chromium-browser")
    return driver.chromium.launch(executable_path=program, args=offline, downloads_path=downloads)


@pytest.fixture(scope="module")
def firefox(driver, downloads):
    """A stock Firefox, driven by WebDriver BiDi. It sends no event for a download, or for `go_back`."""
    program = _program("firefox-esr", "firefox")
    as_shipped = {"security.fileuri.strict_origin_policy": True}  # Playwright would turn it off
    return driver.firefox.launch(
        channel="moz-firefox",
        executable_path=program,
        downloads_path=downloads,
        firefox_user_prefs=as_shipped,
    )
