"""Each page, driven in a real browser on the starter data."""

import codecs
import re
from urllib.parse import parse_qs, urlsplit
from xml.etree import ElementTree

import pandas as pd
import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from colexis.cli import app
from colexis.dashboard.pages.domain_networks import assign_colours

TREE, FIRE, WOOD = "wn:13104059-n", "wn:13480848-n", "wn:15098161-n"
BARK = "wn:13162297-n"
NODE_IDS_SCRIPT = "document.querySelector('.network').network.body.data.nodes.getIds()"
PROJECT_SCRIPT = "(point) => document.querySelector('.map').getProjection().project(point)"
# Returns the opacity, out of 255, of the surface's cell at a latitude and longitude.
SURFACE_ALPHA_SCRIPT = """async (point) => {
    const [x, y] = document.querySelector(".map").getProjection().project(point);
    const element = [...document.querySelectorAll("image.surface")].findLast(
        (image) => image.x.baseVal.value <= x);
    const [box, image] = [element.getBBox(), new Image()];
    image.src = element.href.baseVal;
    await image.decode();
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const column = Math.floor((image.width * (x - box.x)) / box.width);
    const row = Math.floor((image.height * (y - box.y)) / box.height);
    return context.getImageData(column, row, 1, 1).data[3];
}"""


def get_query_params(tab):
    return parse_qs(urlsplit(tab.page.url).query)


def read_svg_texts(content):
    return {
        e.text for e in ElementTree.fromstring(content).iter("{http://www.w3.org/2000/svg}text")
    }


@pytest.fixture
def assert_download_matches(tab, project):
    """Assert that a CSV download is the command's output, after a byte order mark for Excel."""

    def compare_download(name, *arguments):
        command = [*arguments, "--format", "csv", "--project", str(project.path)]
        expected = CliRunner().invoke(app, command, catch_exceptions=False).stdout
        content = tab.download(tab.page.locator(f".st-key-csv-{name} button")).read_bytes()
        assert expected.count("\n") > 1
        assert content == codecs.BOM_UTF8 + expected.encode()

    return compare_download


def test_node_click_recentres_network_and_back_restores_it(tab):
    tab.navigate("/").wait_for_figure("network", TREE)
    tab.page.mouse.click(*tab.get_node_pixel(FIRE))
    tab.wait_for_figure("network", FIRE)
    expect(tab.main.locator("h1")).to_have_text("fire")
    tab.page.go_back()
    tab.wait_for_figure("network", TREE)


def test_a_click_on_an_edge_shows_its_languages_and_forms(tab, project):
    tab.navigate("/?drawn=5").wait_for_figure("network", TREE)
    expect(tab.main.locator(".caption")).to_have_text(re.compile("^5 of"))
    (x1, y1), (x2, y2) = tab.get_node_pixel(TREE), tab.get_node_pixel(WOOD)
    tab.page.mouse.click((x1 + x2) / 2, (y1 + y2) / 2)
    tab.expect_text("tree=wood")
    expect(tab.get_table("evidence").locator("tr", has_text="Finnish")).to_contain_text("puu")
    expected = project.lexicon.evidence(TREE, WOOD)
    assert tab.download_rows("evidence")["language"].tolist() == expected["language"].tolist()


def test_network_hides_chance_links_and_exports_through_plot(tab, project, assert_download_matches):
    rows = project.colexified_with("TREE")
    expected = rows.query("q_chance < 0.05")
    assert 3 < len(expected) < len(rows)
    tab.navigate("/?concept=TREE&drawn=100").wait_for_figure("network", TREE)
    assert set(tab.page.evaluate(NODE_IDS_SCRIPT)) == {TREE, *expected["target"]}
    assert_download_matches("neighbours", "neighbours", "TREE")
    figure = tab.download_figure("network")
    assert figure == project.plot("network", None, "TREE", limit=100).serialize("svg")
    assert {*expected["target_label"]} == read_svg_texts(figure) & {*rows["target_label"]}
    tab.click("Show all")
    tab.expect_text(f"{len(rows)} of {len(rows)} neighbours")


def test_affix_relation_draws_arrows_from_the_contained_word(tab):
    tab.navigate("/?concept=BARK&relation=affix&exclude_dataset=omw-wikt").expect_text(
        "An arrow leads"
    )
    tab.wait_for_figure("network", BARK)
    edges = tab.page.evaluate("document.querySelector('.network').network.body.data.edges.get()")
    assert [TREE, BARK, True] in [[e["from"], e["to"], e["arrows"]["to"]["enabled"]] for e in edges]
    tab.navigate(f"/?concept=BARK&relation=affix&exclude_dataset=omw-wikt&edge={TREE}&edge={BARK}")
    tab.expect_text("tree→bark")
    expect(tab.get_table("evidence")).to_contain_text("ɓawon [itace]")


def test_search_finds_concepticon_glosses(tab):
    tab.navigate("/?concept=HAND")
    tab.search("A concept, or a word", "SMELL (PERCEIVE)", "SMELL (PERCEIVE)")
    expect(tab.main.locator("h1")).to_have_text("smell (perceive)")


@pytest.mark.parametrize(
    ("typed", "language", "meaning"), [("дерев", "Russian", "tree"), ("نار", "Arabic", "fire")]
)
def test_search_suggests_words_of_any_script(tab, typed, language, meaning):
    tab.navigate("/?concept=HAND")
    tab.search("A concept, or a word", typed, re.compile(f"{language}.*{meaning}"))
    expect(tab.main.locator(".chips")).to_contain_text(meaning)
    assert get_query_params(tab)["word"][0].startswith(typed)


def test_displayed_code_reproduces_downloaded_rows(tab, project):
    tab.navigate("/?concept=FIRE&families=2&within=Sahul").wait_for_figure("network", FIRE)
    tab.page.locator(".st-key-method-neighbours button").first.click()
    code = tab.page.get_by_test_id("stPopoverBody").locator("pre").first.inner_text()
    tab.page.keyboard.press("Escape")
    assert "within=['Sahul']" in code
    expected = eval(code, {"project": project})
    pd.testing.assert_frame_equal(tab.download_rows("neighbours").astype(expected.dtypes), expected)


def test_empty_result_shows_reason_and_recovery_link(tab):
    tab.navigate("/?concept=FIRE&families=900").expect_text("in so many languages and families")
    tab.click("Drop the thresholds")
    tab.wait_for_figure("network", FIRE)
    tab.navigate("/?word=treee&language=eng").expect_text("Words that begin like it: tree")
    tab.navigate("/map?dataset=nosuch&zoom=a,b").expect_text("There is no dataset 'nosuch'")
    tab.navigate("/map?relation=nosuch").expect_text("Choose from full, affix")
    tab.navigate("/?drawn=nan&languages=-4&edge=one").wait_for_figure("network", TREE)


def test_filter_persists_across_pages(tab, project):
    tab.navigate("/").wait_for_figure("network", TREE)
    tab.select_option("Area", "Sahul")
    expect(tab.sidebar).to_contain_text("clear")
    tab.open_page("Languages")
    assert get_query_params(tab)["within"] == ["Sahul"]
    tab.expect_text(f"Edges of {len(project.varieties_in('Sahul')):,} varieties")


def test_family_and_area_filters_intersect(tab, project):
    tab.navigate("/languages?family=Uralic&family=Turkic&within=Europe")
    in_families = set(project.varieties_in("family:Uralic + family:Turkic"))
    expected = in_families & set(project.varieties_in("Europe"))
    assert expected < in_families
    tab.expect_text(f"Edges of {len(expected)} varieties")
    assert set(tab.download_rows("edges-per-language")["language"]) == expected


def test_the_map_tests_an_area_and_shows_forms_on_hover(tab, project, assert_download_matches):
    tab.navigate("/map?a=FIRE&b=TREE&area=Sahul").wait_for_figure("map", "Sahul")
    result = project.areal("FIRE", "TREE", "Sahul").iloc[0]
    tab.expect_text("Commoner here than elsewhere")
    tab.expect_text(f"{result['colexifying']} of {result['languages']}")
    states = project.states("FIRE", "TREE").query("state == 'colexifies'")
    westernmost = states.query("macroarea == 'Australia'").sort_values("longitude").iloc[0]
    tab.page.mouse.move(*tab.get_map_pixel(westernmost["latitude"], westernmost["longitude"]))
    expect(tab.main.get_by_role("tooltip")).to_contain_text(f"both {westernmost['shared'][0]}")
    assert_download_matches("test", "areal", "FIRE", "TREE", "--area", "Sahul")
    assert_download_matches("languages", "states", "FIRE", "TREE", "--within", "Sahul")
    legend = {
        f"colexifies ({result['colexifying'] - result['mixed']})",
        f"distinguishes ({result['languages'] - result['colexifying']})",
    }
    assert legend <= read_svg_texts(tab.download_figure("map"))
    tab.page.mouse.wheel(0, -900)
    tab.click("+", "button")
    expect(tab.page).to_have_url(re.compile("zoom="))
    assert legend <= set(tab.main.locator(".legend button").all_inner_texts())


def test_back_restores_the_maps_zoom(tab):
    tab.navigate("/map?a=FIRE&b=TREE").wait_for_figure("map", "fire-tree")
    tab.click("+", "button")
    expect(tab.page).to_have_url(re.compile("zoom="))
    expected = tab.get_map_pixel(-5, 140)
    tab.get_table("macroareas").get_by_role("link", name="Australia").click()
    tab.wait_for_figure("map", "Australia")
    assert tab.get_map_pixel(-5, 140) != pytest.approx(expected, abs=20)
    tab.page.go_back()
    tab.wait_for_figure("map", "-map  no filter")
    assert tab.get_map_pixel(-5, 140) == pytest.approx(expected, abs=1)


def test_map_shows_patterns_and_a_family_tree(tab, project, assert_download_matches):
    tab.navigate("/map?a=TREE&b=WOOD&side=tree&tree=Uralic").wait_for_figure("tree", "Uralic")
    subgroup = tab.main.locator(".tree details", has_text=re.compile(r"^Neva \("))
    expect(subgroup.locator("li[title=colexifies]", has_text="Finnish")).to_contain_text("puu")
    expect(subgroup).not_to_contain_text("Hungarian")
    tab.search("Add a concept", "forest", "FOREST")
    tab.wait_for_figure("map", "tree-wood-forest")
    count = (project.patterns("tree", "wood", "forest")["pattern"] == "tree=wood / forest").sum()
    expect(tab.main.locator(".legend")).to_contain_text(f"tree=wood / forest ({count})")
    assert_download_matches("languages", "patterns", "tree", "wood", "forest")


def test_map_shows_the_surface_and_predictions(tab, project, assert_download_matches):
    tab.navigate("/map?a=FIRE&b=TREE&layer=surface")
    peak = project.surface("FIRE", "TREE").nlargest(1, "probability").iloc[0]
    expect(tab.main.locator(".legend .scale")).to_contain_text(f"{100 * peak['probability']:.2g}%")
    assert tab.page.evaluate(SURFACE_ALPHA_SCRIPT, [peak["latitude"], peak["longitude"]]) > 210
    tab.click("Predictions")
    unknown = project.predict("FIRE", "TREE").query("state == 'no data'")
    count = (unknown["probability"] < 0.05).sum()
    expect(tab.main.locator(".legend")).to_contain_text(f"predicted below 5% ({count:,})")
    assert_download_matches("predictions", "predict", "FIRE", "TREE")
    assert f"predicted below 5% ({count:,})" in read_svg_texts(tab.download_figure("predictions"))


def test_lasso_across_the_antimeridian_creates_an_area_restored_by_its_url(
    tab, open_tab, server, project
):
    tab.navigate("/map?a=HAND&b=FIVE").wait_for_figure("map", "hand-five")
    tab.click("World", "button")
    tab.click("Lasso", "button")
    mouse = tab.page.mouse
    mouse.move(*tab.get_map_pixel(-5, 172))
    mouse.down()
    for corner in [(-5, -160), (-30, -160), (-30, 172), (-7, 172)]:
        mouse.move(*tab.get_map_pixel(*corner), steps=3)
    mouse.up()
    tab.wait_for_figure("map", "polygon:")
    tab.expect_text("In the drawn area")
    expect(tab.get_table("local")).to_contain_text("five")
    inside = tab.download_rows("languages")
    assert {"fiji1243", "samo1305", "tong1325"} <= set(inside["language"])
    assert (inside["longitude"].abs() > 155).all()

    tab.page.mouse.move(*tab.get_map_pixel(-15, 180))
    tab.page.mouse.wheel(0, -600)
    expect(tab.page).not_to_have_url(re.compile("360$"))
    restored = open_tab(server, tab.page.url.removeprefix(server.url))
    restored.wait_for_figure("map", "polygon:")
    verdicts = [tab.main.locator(".verdict").inner_text() for tab in (tab, restored)]
    assert verdicts[0] == verdicts[1]
    pixels = [tab.page.evaluate(PROJECT_SCRIPT, [-15, 175]) for tab in (tab, restored)]
    assert pixels[0] == pytest.approx(pixels[1], abs=1)

    project.save_area("Date line", "Australia")
    restored.save_definition("area", "date line")
    expect(restored.page.get_by_text("Date line exists already")).to_be_visible()
    assert project.varieties_in("Date line") == project.varieties_in("Australia")
    restored.page.get_by_role("button", name="Replace it").click()
    restored.expect_text("In Date line")
    assert project.varieties_in("Date line") == project.varieties_in(
        get_query_params(tab)["area"][0]
    )
    project.delete_area("Date line")


def test_finding_links_to_its_map(tab, assert_download_matches):
    tab.navigate("/discover?area=Sahul&q=0.015").expect_text("with q ≤ 0.015")
    expect(tab.main.get_by_role("spinbutton", name="Max. q")).to_have_value("0.015")
    assert_download_matches("findings", "discover", "--area", "Sahul", "--max-q", "0.015")
    tab.get_table("findings").get_by_role("link", name="eat = drink").click()
    tab.wait_for_figure("map", "eat-drink-map Sahul")
    tab.expect_text("Commoner here than elsewhere")
    arguments = "areal", "EAT", "DRINK", "--area", "Sahul"
    assert_download_matches("test", *arguments, "--method", "permutation")
    tab.select_option("Test", "Phylogenetic model")
    expect(tab.main.locator(".verdict")).to_contain_text("Phylogenetic model")
    assert_download_matches("test", *arguments, "--method", "phylogenetic")
    tab.navigate("/discover?family=Uralic&method=permutation")
    tab.expect_text("Nothing could be tested")


def test_decomposition_runs_as_a_job_and_links_to_maps(tab, project):
    tab.navigate("/discover?view=shares&families=40")
    tab.click("Fit every pair", "button")
    tab.wait_for_figure("scatter", "shares")
    row = tab.download_rows("decomposition").query("status == 'ok'").iloc[0]
    expected = project.decompose(row["source"], row["target"]).iloc[0]
    shares = expected[["descent_share", "geography_share"]].tolist()
    x, y = tab.page.evaluate("(s) => document.querySelector('.scatter').project(...s)", shares)
    tab.main.locator(".scatter svg").first.click(position={"x": x, "y": y})
    tab.wait_for_figure("map", f"{row['source_label']}-{row['target_label']}")


def test_set_is_compared_saved_edited_and_deleted(tab, project):
    def get_saved_synsets():
        return project.domains().query("origin == 'saved'")["synsets"].tolist()

    tab.navigate("/domains?concepts=TREE&concepts=WOOD&left=Sahul&right=Europe")
    tab.search("Add to this set", "fire", "FIRE")
    pairs = tab.get_table("domain").locator("tr", has_text="tree = fire")
    expect(pairs).to_have_count(1)
    expect(pairs).to_contain_text("Sahul")
    assert {"Sahul", "fire", "tree"} <= read_svg_texts(tab.download_figure("domain-left"))
    tab.save_definition("set", "Fuel")
    expect(tab.main.locator("h1")).to_have_text("Fuel")
    tab.click("fire ×")
    expect(tab.main.locator("h1")).to_have_text("Fuel (edited)")
    tab.save_definition("set", "Fuel")
    expect(tab.page.get_by_text("Fuel exists already")).to_be_visible()
    assert get_saved_synsets() == [[TREE, FIRE, WOOD]]
    tab.page.get_by_role("button", name="Replace it").click()
    expect(tab.main.locator("h1")).to_have_text("Fuel")
    assert get_saved_synsets() == [[TREE, WOOD]]
    tab.wait_until_idle()
    tab.click("Delete set", "button")
    tab.page.get_by_role("button", name="Delete it").click()
    expect(tab.main.locator("h1")).to_have_text("The body")
    assert get_saved_synsets() == []


def test_group_emptied_by_a_filter_is_not_said_to_lack_colexifications(tab):
    tab.navigate("/domains?concepts=TREE&concepts=WOOD&within=Eurasia&right=family:Anim")
    tab.expect_text("The data chosen has no language of Anim (family).")


def test_semantic_map_covers_the_whole_domain(tab, project, assert_download_matches):
    tab.navigate("/domains?view=map&drawn=4&language=Finnish").wait_for_figure("network", "Finnish")
    assert set(tab.page.evaluate(NODE_IDS_SCRIPT)) == {
        *project.semantic_map("body", "Finnish").nodes["synset"]
    }
    assert_download_matches("semantic-map-links", "semantic-map", "body")
    labels = read_svg_texts(tab.download_figure("semantic-map"))
    assert any("jalka" in label.split(", ") for label in labels if label)
    link_count = len(project.semantic_map("body", include_chance=True).edges)
    assert link_count > len(project.semantic_map("body").edges)
    tab.main.get_by_text("Include links that chance explains", exact=True).click()
    tab.expect_text(f"{link_count} links")


def test_communities_of_one_figure_never_share_a_colour():
    recorded = {}
    assert assign_colours([["a", "b"], ["c", "d"]], recorded) == {"a": 1, "b": 1, "c": 2, "d": 2}
    assert assign_colours([["b", "e"], ["a", "d"]], recorded) == {"b": 2, "e": 2, "a": 1, "d": 1}


def test_languages_are_counted_and_compared(tab, project, assert_download_matches):
    largest = project.query("edges-per-language").iloc[0]
    tab.navigate("/languages")
    expect(tab.get_table("edge-counts").locator("tr").first).to_contain_text(
        f"{largest['edges']:,}"
    )
    tab.navigate("/languages?language=ekk&view=neighbours")
    tab.get_table("likeness").get_by_role("link", name="Finnish").click()
    expect(tab.get_table("comparison").locator("tr", has_text="leg = foot")).to_contain_text(
        "jalka"
    )
    expect(tab.main.get_by_role("combobox", name="Compared with")).to_have_value("Finnish")
    assert_download_matches("comparison", "compare", "ekk", "Finnish")


def test_language_search_selects_all_varieties_and_offers_each(tab, project):
    varieties = project.profile("Finnish")
    tab.navigate("/languages").search("Language", "finnish", f"{len(varieties)} varieties")
    expect(tab.main.locator(".chips .selected")).to_have_text(f"All {len(varieties)} varieties")
    tab.click("suomi · panlex")
    expect(tab.main.locator("h1")).to_have_text("suomi")
