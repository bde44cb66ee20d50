"""Session isolation under uploads, rebuilds and concurrent use."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from html import unescape

from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

# The reader removes parentheses and enclosing angle brackets from a form.
HTML = "<img src=x onerror=alert`1`>b"
MARKDOWN = "**b** ![i](i) :red[r] $x$"
FIELD_CSV = f"""Language,Concept,Form
Veps,TREE,{HTML}
Veps,WOOD,{HTML}
Veps,{MARKDOWN},{HTML}
Veps,FIRE,lämoi
"""


def list_previews(project):
    return list(project.path.glob("cache/previews/*"))


def test_upload_is_escaped_and_private_until_saved(serve, small_project, open_tab):
    with serve(small_project) as server:
        owner, other = open_tab(server, "/data"), open_tab(server)
        owner.upload("bad.csv", "nothing,here\n1,2\n")
        expect(owner.main.locator(".notice")).to_have_text(re.compile(r"^bad\.csv"))
        owner.click("Discard", "button")
        owner.upload("field.csv", FIELD_CSV)
        expect(owner.main.locator(".grid-column").last).to_contain_text(HTML)
        owner.click("Preview", "button")
        owner.expect_text("Only you see field")
        expect(owner.get_table("likeness")).to_contain_text("Finnish")

        owner.navigate("/?concept=TREE").expect_text("3languages")
        expect(owner.get_table("evidence")).to_contain_text(HTML)
        owner.get_table("neighbours").get_by_role("link", name=MARKDOWN).click()
        expect(owner.main.locator("h1")).to_have_text(MARKDOWN)
        owner.search("A concept, or a word", "<img", HTML)
        owner.expect_text(f"{HTML} means")
        owner.click("Map and test →")
        expect(owner.get_table("languages")).to_contain_text(HTML)
        assert owner.main.locator("img").count() == 1  # The logo.

        other.navigate("/?concept=WOOD").expect_text("wood=tree")
        other.expect_text("2languages")
        assert small_project.lexicon.datasets["name"].tolist() == ["north"]

        owner.open_page("Data")
        owner.click("Save to the project", "button")
        owner.expect_text("The project now holds field")
        other.navigate("/?concept=TREE").expect_text("3languages")
        assert list_previews(small_project) == []

        owner.upload("field.csv", FIELD_CSV)
        owner.click("Preview", "button")
        owner.expect_text("which saving replaces")
        assert len(list_previews(small_project)) == 1
    assert list_previews(small_project) == []


async def fetch_evidence(url, query):
    """Return the pair and language count that Explore sends to a new session for `query`."""
    address = f"{url.replace('http', 'ws')}/_stcore/stream"
    async with connect(address, subprotocols=["streamlit"], proxy=None, open_timeout=60) as socket:
        request = BackMsg()
        request.rerun_script.query_string = query
        await socket.send(request.SerializeToString())
        parts = []
        async for data in socket:
            message = ForwardMsg.FromString(data)
            element = message.delta.new_element
            assert not element.HasField("exception"), element.exception
            if "<style" not in element.html.body:
                parts.append(unescape(re.sub("<[^>]+>", "", element.html.body)))
            if message.HasField("script_finished"):
                match = re.search(r"\n([^\n]+=.+?)\n.*?\n(\d+)language", "\n".join(parts), re.S)
                return match[1], int(match[2])


def run_concurrently(coroutines):
    """Run `coroutines` in another thread, because Playwright owns this thread's event loop."""

    async def gather_results():
        return await asyncio.gather(*coroutines)

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, gather_results()).result()


def test_twenty_concurrent_sessions_get_their_own_results(server, project):
    concepts = project.colexified_with("HAND")["target"][:20].tolist()
    pages = run_concurrently(
        fetch_evidence(server.url, f"concept={concept}") for concept in concepts
    )
    assert len(pages) == 20
    for concept, page in zip(concepts, pages, strict=True):
        expected = project.colexified_with(concept).iloc[0]
        assert page == (
            f"{expected['source_label']}={expected['target_label']}",
            expected["languages"],
        )


def test_server_responds_during_rebuild_and_then_serves_new_data(serve, small_project, tmp_path):
    (tmp_path / "field.csv").write_text(FIELD_CSV, encoding="utf-8")

    def fetch_language_count():
        [(_, count)] = run_concurrently([fetch_evidence(server.url, "concept=TREE")])
        return str(count)

    with serve(small_project) as server, ThreadPoolExecutor(1) as pool:
        counts = [fetch_language_count()]
        build = pool.submit(small_project.ingest, tmp_path / "field.csv")
        while not build.done():
            counts.append(fetch_language_count())
        build.result()
        counts.append(fetch_language_count())
    assert len(counts) > 2
    assert re.fullmatch("2+3+", "".join(counts))
