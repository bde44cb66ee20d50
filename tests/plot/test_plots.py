import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text

from colexis import InputError
from colexis.plot import maps, networks
from colexis.plot.layout import separate_labels

FOREST = ["TREE", "WOOD", "FIRE", "FOREST"]
HOSTILE_LABEL = "$x^2$ </script><b>&\x01"


def get_texts(figure):
    return [text.get_text() for text in figure.findobj(Text)]


def get_legend_counts(figure):
    matches = (re.fullmatch(r"(.+) \(([\d,]+)\)", text) for text in get_texts(figure))
    return {match[1]: int(match[2].replace(",", "")) for match in matches if match}


def create_network():
    nodes = pd.DataFrame({"synset": ["a", "b"], "label": [HOSTILE_LABEL, "ʔŋ"], "community": 1})
    return nodes, pd.DataFrame({"source": ["a"], "target": "b", "families": 3}), HOSTILE_LABEL, ""


@pytest.mark.parametrize(
    ("extension", "prefix"),
    [("pdf", b"%PDF"), ("png", b"\x89PNG"), ("svg", b"<?xml"), ("html", b"<!doctype")],
)
def test_plot_writes_each_format_reproducibly(starter, tmp_path, extension, prefix):
    paths = [tmp_path / f"{name}.{extension}" for name in "ab"]
    figures = [starter.plot("semantic-map", path, FOREST, language="Russian") for path in paths]
    assert isinstance(figures[0], Figure) and "дерево" in " ".join(get_texts(figures[0]))
    assert paths[0].read_bytes().startswith(prefix)
    assert paths[0].read_bytes() == paths[1].read_bytes()


@pytest.mark.parametrize("what", ["map", "tree", "surface"])
def test_legend_has_the_counts_of_states_and_caption_the_filters(starter, what):
    figure = starter.plot(what, None, "SUN", "MOON", area="North America", datasets=["panlex"])
    states = starter.states("SUN", "MOON", within="North America", datasets=["panlex"])
    expected = states["state"][states["state"] != "no data"].astype(str).value_counts().to_dict()
    assert get_legend_counts(figure) == expected
    assert "Datasets: panlex; within: North America." in " ".join(get_texts(figure))


def test_predictions_of_an_area_come_from_the_fit_to_all_languages(starter):
    counts = get_legend_counts(starter.plot("predictions", None, "FIRE", "TREE", area="Sahul"))
    inside = starter.states("FIRE", "TREE", within="Sahul")
    rows = starter.predict("FIRE", "TREE").merge(inside[["language"]])
    unknown = rows.query("state == 'no data'")["probability"]
    assert 0 < counts["predicted below 5%"] == (unknown < 0.05).sum() < len(unknown)
    assert counts["colexifies"] == (inside["state"] == "colexifies").sum()
    assert sum(counts.values()) == len(inside)


def test_map_of_three_concepts_has_the_counts_of_patterns(starter):
    names = ["TREE", "WOOD", "FIRE"]
    expected = starter.patterns(names)["pattern"].value_counts().to_dict()
    assert get_legend_counts(starter.plot("map", None, names)) == expected


def test_tree_groups_languages_by_subgroup(starter):
    figure = starter.plot("tree", None, "TREE", "WOOD", within="family:Uralic")
    heights = {text.get_text(): text.get_position()[1] for text in figure.findobj(Text)}
    finnic = sorted([heights["Finnish"], heights["Estonian"]])
    assert not finnic[0] < heights["Hungarian"] < finnic[1]


def test_network_omits_chance_links_unless_asked(starter):
    default = get_texts(starter.plot("network", None, "TREE"))
    everything = get_texts(starter.plot("network", None, "TREE", include_chance=True, limit=40))
    assert "wood" in default and "louse" not in default
    assert "louse" in everything


def test_languages_on_both_sides_of_the_antimeridian_are_adjacent():
    frame = maps.MapFrame(np.array([-17.0, -14.0]), np.array([178.0, -172.0]))
    assert frame.wrap(np.array([178.0, -172.0])).tolist() == [-5, 5]


def test_projection_preserves_area():
    def compute_area(latitude):
        corners = maps.MapFrame.project(latitude + np.array([0, 0, 1, 1]), np.array([9, 10, 10, 9]))
        x, y = corners.T
        return (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2

    for latitude in (0, 40, 70):
        expected = np.radians(1) * np.diff(np.sin(np.radians([latitude, latitude + 1])))[0]
        assert compute_area(latitude) == pytest.approx(expected, rel=1e-3)


def test_separated_labels_do_not_overlap():
    points = separate_labels(np.random.default_rng(0).random((20, 2)), np.full((20, 2), 0.4))
    distances = abs(points[:, None] - points).max(axis=2)[np.triu_indices(20, 1)]
    assert distances.min() >= 0.4


def test_label_stays_text_in_svg():
    svg = ElementTree.fromstring(networks.draw_network(*create_network()).serialize("svg"))
    assert "$x^2$ </script><b>& " in [text.text for text in svg.iterfind(".//{*}text")]


def test_network_page_draws_offline_and_keeps_labels_as_text(chromium):
    network_page, page = networks.render_network_page(*create_network()), chromium.new_page()
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.set_content(network_page._repr_html_())
    frame = page.frames[1]
    frame.wait_for_selector("canvas")
    assert frame.evaluate("network.body.data.nodes.get('a').label") == HOSTILE_LABEL
    assert frame.locator("b").count() == 0
    assert [url for url in requests if not url.startswith("data:")] == []
    page.close()


def test_cli_writes_a_network_page(starter, tmp_path, cli):
    result = cli("plot", "network", tmp_path / "n.html", "TREE", "--project", starter.path)
    assert result.returncode == 0, result.stderr
    assert '"label": "wood"' in (tmp_path / "n.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["pie", "a.svg", "TREE"], "no plot 'pie'"),
        (["map", "a.svg"], "Name the concepts"),
        (["map", "a.svg", "TREE"], "2 to"),
        (["map", "a.jpg", "TREE", "WOOD"], "unsupported file extension"),
    ],
)
def test_invalid_plot_writes_nothing(starter, tmp_path, arguments, message):
    with pytest.raises(InputError, match=message):
        starter.plot(arguments[0], tmp_path / arguments[1], *arguments[2:])
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("what", "name"), [("domain", "min_families"), ("semantic-map", "min_languages")]
)
def test_threshold_that_a_plot_does_not_use_is_refused(starter, what, name):
    with pytest.raises(InputError, match=f"`{name}=` applies only to a network"):
        starter.plot(what, None, "TREE", "WOOD", **{name: 3})
