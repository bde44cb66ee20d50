"""Latency from a click in Chromium to the rendered view, for one visitor and for ten."""

import asyncio
import random
import re
import shutil
import subprocess
from collections.abc import Awaitable, Callable, Iterator
from functools import partial

import psutil
from playwright.async_api import Browser, Page, async_playwright

from benchmarks.harness import JobContext, Result, compute_p95

#: Each visitor's initial concept. No concept is clicked twice, so no view is cached.
START_CONCEPTS = ["TREE", "HAND", "SEE", "WATER", "GOOD", "MOON", "GO", "HEAD", "EAT", "SKIN"]
#: The minimum and maximum seconds between one visitor's clicks.
THINK_TIME_RANGE = (2, 6)

# Timed in the page: from the release of the button until the server has finished, the figure
# has its new subject, and a frame has been painted.
_START_TIMER_SCRIPT = """(selector) => {
    const figure = () => document.querySelector(selector)?.dataset.rendered;
    const state = () => document.querySelector(".stApp").dataset.testScriptState;
    const before = location.href;
    const subject = figure() + document.querySelector("h2").textContent;
    window.stopwatch = new Promise((stop) => addEventListener("pointerup", ({ timeStamp }) => {
        const observer = new MutationObserver(() => {
            const changed = figure() + document.querySelector("h2")?.textContent !== subject;
            const params = new URLSearchParams(location.search);
            const selection = params.get("area") ?? params.get("concept");
            if (location.href === before || !changed || state() !== "notRunning") return;
            if (!figure()?.includes(selection)) return;
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => stop(performance.now() - timeStamp)));
        });
        observer.observe(document.body, { subtree: true, attributes: true, childList: true });
    }, { once: true, capture: true }));
}"""
_NODE_POSITIONS_SCRIPT = """() => {
    const { network } = document.querySelector(".network");
    const { left, top } = document.querySelector(".network canvas").getBoundingClientRect();
    return Object.entries(network.getPositions()).map(([id, position]) => {
        const { x, y } = network.canvasToDOM(position);
        return [id, left + x, top + y];
    });
}"""

type Click = Callable[[Page], Awaitable[float]]


def run_benchmark(context: JobContext) -> Iterator[Result]:
    """Time clicks on the graph, and lassos on the map. Browser and server share the machine."""
    name, click_count = ("starter", 4) if context.small else ("full", 40)
    command = [str(context.python), "-m", "colexis", "dashboard", "--port", "0"]
    with subprocess.Popen(
        [*command, "--project", context.ensure_project(name)], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            assert server.stdout is not None
            [url] = re.findall(r"http://\S+", server.stdout.readline())
            [process] = psutil.Process(server.pid).children()
            click_node: Click = partial(_click_node, set())
            graph_urls = [f"{url}/?concept={concept}" for concept in START_CONCEPTS]
            concurrent_urls = graph_urls[: 2 if context.small else 10]
            for label, urls, click, clicks_per_visitor in [
                ("click on the graph, one visitor", graph_urls[:1], click_node, click_count),
                ("lasso on the map, one visitor", [f"{url}/map"], _draw_lasso, click_count // 2),
                (
                    f"click on the graph, {len(concurrent_urls)} visitors",
                    concurrent_urls,
                    click_node,
                    click_count // 4,
                ),
            ]:
                seconds = sorted(asyncio.run(_simulate_visitors(urls, click, clicks_per_visitor)))
                note = (
                    f"{name}; {len(seconds)} new views, median {seconds[len(seconds) // 2]:.2f} s"
                )
                if len(urls) > 1:
                    note += "; each clicks every {} to {} s".format(*THINK_TIME_RANGE)
                rss_mib = process.memory_info().rss / 2**20
                yield Result(f"Dashboard {label}, p95", compute_p95(seconds), rss_mib, note=note)
        finally:
            server.terminate()


async def _simulate_visitors(urls: list[str], click: Click, click_count: int) -> list[float]:
    random.seed(0)

    async def click_repeatedly(page: Page) -> list[float]:
        seconds = []
        for _ in range(click_count):
            await asyncio.sleep(random.uniform(*THINK_TIME_RANGE) if len(urls) > 1 else 0.3)
            seconds.append(await asyncio.wait_for(click(page), 60))
        return seconds

    async with async_playwright() as playwright:
        chromium = shutil.which("chromium") or shutil.which("chromium-browser")
        # Software GPU emulation would dominate the timings.
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = await playwright.chromium.launch(
            executable_path=chromium, args=[offline, "--disable-gpu"]
        )
        pages = [await _open_page(browser, url) for url in urls]
        timings = await asyncio.gather(*map(click_repeatedly, pages))
        await browser.close()
    return [seconds for visitor_timings in timings for seconds in visitor_timings]


async def _open_page(browser: Browser, url: str) -> Page:
    page = await browser.new_page(viewport={"width": 1366, "height": 768})
    page.set_default_timeout(120_000)
    await page.goto(url)
    await page.wait_for_selector("[data-test-script-state=notRunning] [data-rendered]")
    return page


async def _click_node(seen: set[str], page: Page) -> float:
    centre = await page.locator(".network").get_attribute("data-rendered")
    assert centre is not None
    seen.add(centre)
    others = [node for node in await page.evaluate(_NODE_POSITIONS_SCRIPT) if node[0] != centre]
    # Nodes are sorted by attestation, so the walk stays on hubs.
    node_id, x, y = min(others, key=lambda node: node[0] in seen)
    seen.add(node_id)
    await page.mouse.move(x, y)
    await page.evaluate(_START_TIMER_SCRIPT, ".network")
    await page.mouse.click(x, y)
    return await page.evaluate("window.stopwatch") / 1000


async def _draw_lasso(page: Page) -> float:
    box = await page.locator(".map .figure").bounding_box()
    assert box is not None
    x, y = box["x"] + random.uniform(20, 300), box["y"] + random.uniform(120, 220)
    await page.keyboard.down("Shift")
    await page.mouse.move(x, y)
    await page.mouse.down()
    for dx, dy in [(120, 0), (140, 110), (0, 120)]:
        await page.mouse.move(x + dx, y + dy)
    await page.evaluate(_START_TIMER_SCRIPT, ".map")
    await page.mouse.up()
    await page.keyboard.up("Shift")
    return await page.evaluate("window.stopwatch") / 1000
