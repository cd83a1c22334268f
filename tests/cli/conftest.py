import shutil

import pytest

from mwe_align import write_lexicon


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


@pytest.fixture
def context(request):
    """A browser profile of its own: Chromium's, unless the test is marked `in_both`."""
    launched = request.getfixturevalue(getattr(request, "param", "browser"))
    profile = launched.new_context(viewport={"width": 1280, "height": 700}, has_touch=True)
    yield profile
    profile.close()


@pytest.fixture
def tab(context):
    """Opens a file in a new tab. The page must raise no error and ask for no other file."""
    faults = []

    def open_tab(path):
        page, address = context.new_page(), path.as_uri()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url == address or faults.append(request.url))
        page.goto(address)
        return page

    yield open_tab
    assert not faults


@pytest.fixture
def report(mwe, tab, tmp_path):
    """Opens a run's report. Every run of a test writes to one path."""

    def open_report(*arguments, **rest):
        mwe("extract", *arguments, "-o", tmp_path / "report.html", **rest)
        return tab(tmp_path / "report.html")

    return open_report


@pytest.fixture
def report_of(tab, tmp_path):
    """Opens the report that `write_lexicon` makes of some entries."""

    def open_report(entries, corpus, **keywords):
        write_lexicon(entries, tmp_path / "report.html", corpus=corpus, **keywords)
        return tab(tmp_path / "report.html")

    return open_report
