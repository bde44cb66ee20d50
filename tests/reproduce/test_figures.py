import re
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest

from colexis.reproduce.figures import render_heatmaps, render_line_chart

RENDERERS = [
    lambda label: render_heatmaps({"cross": {label: np.eye(10) / 10}}),
    lambda label: render_line_chart(["9", "20"], {label: [0.5, np.nan]}, "languages", "ρ"),
]


@pytest.mark.parametrize("render", RENDERERS)
def test_svg_is_self_contained_and_independent_of_user_settings(render):
    svg = render("eng")
    with matplotlib.rc_context({"axes.facecolor": "red", "svg.fonttype": "path"}):
        assert render("eng") == svg
    assert all(url.startswith(("#", "data:")) for url in re.findall(r'href="([^"]*)', svg))


@pytest.mark.parametrize("render", RENDERERS)
def test_labels_are_not_parsed_as_markup_or_math(render):
    label = r"$\invalid$ 词 <script>"
    assert label in ElementTree.fromstring(render(label)).itertext()
