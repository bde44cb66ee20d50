import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

from colexis import Project
from colexis.workspace import link_tree

TIMEOUT_MS = 90_000
expect.set_options(timeout=TIMEOUT_MS)

# Resolves once the script starts, so that assertions cannot match the previous view.
_NAVIGATE_SCRIPT = """(path) => new Promise((started) => {
    const state = { attributeFilter: ["data-test-script-state"] };
    new MutationObserver(() => started()).observe(document.querySelector(".stApp"), state);
    setTimeout(started, 5000);
    history.pushState({}, "", path);
    dispatchEvent(new Event("popstate"));
})"""
_NODE_PIXEL_SCRIPT = """([key, id]) => {
    const root = document.querySelector(`.st-key-network-${key} .network`);
    const { x, y } = root.network.canvasToDOM(root.network.getPosition(id));
    const { left, top } = root.querySelector("canvas").getBoundingClientRect();
    return [left + x, top + y];
}"""
_MAP_PIXEL_SCRIPT = """(point) => {
    const root = document.querySelector(".map");
    const [x, y] = root.getProjection().project(point);
    const { left, top } = root.querySelector(".figure > svg").getBoundingClientRect();
    return [left + x, top + y];
}"""


def pytest_collection_modifyitems(items):
    # With `--dist loadgroup`, one worker then starts the browser and the server for all.
    for item in items:
        if item.path.parent == Path(__file__).parent and "neo4j" not in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("dashboard"))


@pytest.fixture(scope="session")
def serve():
    """Run `colexis dashboard` on a free port, and yield the process with its `url`."""

    @contextmanager
    def run_server(project, **options):
        command = [sys.executable, "-m", "colexis", "dashboard", "--port", "0"]
        with subprocess.Popen(
            [*command, "--project", project.path], stdout=subprocess.PIPE, text=True, **options
        ) as server:
            try:
                server.url = re.search(r"http://\S+", server.stdout.readline())[0]
                yield server
            finally:
                server.terminate()

    return run_server


@pytest.fixture(scope="package")
def project(starter, tmp_path_factory):
    """The served copy of the starter. Tests may train its models, but not change its words."""
    path = tmp_path_factory.mktemp("served") / "project"
    link_tree(starter.path / "generations", path / "generations")
    (path / "colexis.json").write_bytes((starter.path / "colexis.json").read_bytes())
    return Project(path)


@pytest.fixture(scope="package")
def server(serve, project):
    with serve(project) as process:
        yield process


@pytest.fixture
def small_project(tmp_path):
    """A project of four real languages, of which Finnish and Estonian have tree = wood."""
    path = tmp_path / "north.csv"
    words = {
        "Finnish": "puu puu tuli",
        "Estonian": "puu puu tuli",
        "Swedish": "träd trä eld",
        "English": "tree wood fire",
    }
    download_rows = [
        (language, concept, form)
        for language, forms in words.items()
        for concept, form in zip(["TREE", "WOOD", "FIRE"], forms.split(), strict=True)
    ]
    pd.DataFrame(download_rows, columns=["Language", "Concept", "Form"]).to_csv(path, index=False)
    project = Project(tmp_path / "small")
    project.ingest(path)
    return project


@pytest.fixture(scope="package")
def browser(chromium):
    # One context, so that Streamlit's scripts are fetched and compiled once.
    # Animations would be composited in software, for as long as the server works.
    viewport = {"width": 1280, "height": 800}
    with chromium.new_context(viewport=viewport, reduced_motion="reduce") as context:
        yield context


class BrowserTab:
    """A browser tab that records script errors, dialogs and requests to other hosts."""

    def __init__(self, browser, url, path):
        self.url, self.errors = url, []
        self.page = page = browser.new_page()
        page.set_default_timeout(TIMEOUT_MS)
        allowed_prefixes = (url, url.replace("http", "ws"), f"blob:{url}", "data:")

        def check_request(request):
            if not request.url.startswith(allowed_prefixes):
                self.errors.append(f"requested {request.url}")

        page.on("request", check_request)
        page.on("websocket", check_request)
        page.on("pageerror", self.errors.append)
        page.on("dialog", lambda dialog: (self.errors.append(dialog.message), dialog.dismiss()))
        page.goto(url + path)
        self.main, self.sidebar = page.locator(".stMain"), page.locator(".stSidebar")

    def navigate(self, path):
        """Navigate through the history API, which is faster than a page load."""
        self.wait_until_idle()
        self.page.evaluate(_NAVIGATE_SCRIPT, path)
        return self

    def wait_until_idle(self):
        expect(self.page.locator(".navigation nav")).to_be_visible()
        expect(self.page.locator(".stApp")).to_have_attribute(
            "data-test-script-state", "notRunning"
        )

    def open_page(self, title):
        self.wait_until_idle()
        self.page.locator(".navigation nav").get_by_role("link", name=title).click()
        expect(self.page.locator(".navigation [aria-current]")).to_have_text(title)

    def click(self, name, role="link"):
        self.main.get_by_role(role, name=name, exact=True).first.click()

    def expect_text(self, text):
        expect(self.main).to_contain_text(text)

    def get_table(self, key):
        return self.page.locator(f".st-key-table-{key} tbody")

    def search(self, label, query, option):
        self.wait_until_idle()
        self.main.get_by_role("combobox", name=label).fill(query)
        self.main.get_by_role("option").filter(has_text=option).first.click()

    def select_option(self, label, option):
        self.wait_until_idle()
        self.page.get_by_role("combobox", name=re.compile(f"{label}$")).first.fill(option)
        self.page.get_by_role("option", name=option, exact=True).click()

    def get_node_pixel(self, id, key="explore"):
        return self.page.evaluate(_NODE_PIXEL_SCRIPT, [key, id])

    def get_map_pixel(self, latitude, longitude):
        return self.page.evaluate(_MAP_PIXEL_SCRIPT, [latitude, longitude])

    def wait_for_figure(self, kind, subject):
        figure = self.main.locator(f".{kind}").first
        expect(figure).to_have_attribute("data-rendered", re.compile(re.escape(subject)))
        self.wait_until_idle()

    def download(self, button):
        with self.page.expect_download() as download:
            button.click()
        return download.value.path()

    def download_rows(self, name):
        return pd.read_csv(self.download(self.page.locator(f".st-key-csv-{name} button")))

    def download_figure(self, name):
        return self.download(self.page.locator(f".st-key-svg-{name} button")).read_bytes()

    def save_definition(self, noun, name):
        self.wait_until_idle()
        self.click(f"Save {noun}", "button")
        self.page.get_by_role("textbox", name="Name").fill(name)
        self.page.get_by_role("button", name="Save", exact=True).click()

    def upload(self, name, content):
        file = {"name": name, "mimeType": "text/csv", "buffer": content.encode()}
        self.main.locator("input[type=file]").set_input_files(file)

    def check_errors(self):
        errors = self.errors + self.page.locator(".stException").all_inner_texts()
        self.errors.clear()
        assert errors == []


@pytest.fixture
def open_tab(browser):
    """Open a server's path in a new tab, which starts a new session."""
    tabs = []

    def create_tab(server, path="/"):
        tabs.append(BrowserTab(browser, server.url, path))
        return tabs[-1]

    yield create_tab
    for tab in tabs:
        with tab.page:
            tab.check_errors()


@pytest.fixture(scope="package")
def shared_tab(browser, server):
    return BrowserTab(browser, server.url, "/")


@pytest.fixture
def tab(shared_tab):
    """The tab on the starter's server, shared by all tests."""
    yield shared_tab
    shared_tab.check_errors()
