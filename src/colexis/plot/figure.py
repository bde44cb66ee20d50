"""The figure class and style that every plot shares."""

import io
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from matplotlib import font_manager, style
from matplotlib.figure import Figure
from matplotlib.text import Text

from colexis.progress import log
from colexis.table_format import replace_control_characters

FORMATS = ("pdf", "svg", "png", "html")
#: Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
GREY = "#8c8c8c"
#: Keeps a label legible over lines. A path effect would turn its text into outlines in SVG and PDF.
LABEL_BACKGROUND = {"boxstyle": "round,pad=0.1", "facecolor": "#ffffffc0", "edgecolor": "none"}
LEGEND_BELOW: Any = {"loc": "upper center", "bbox_to_anchor": (0.5, 0)}
#: The width of a journal's page, in inches.
PAGE_WIDTH = 7.2

_BASE_FONT = "DejaVu Sans"
_STYLE: Any = {
    "font.family": _BASE_FONT,
    "font.size": 8,
    "axes.titlesize": 10,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # Journals reject Type 3 fonts.
    "savefig.dpi": 300,
    "svg.fonttype": "none",  # Labels stay editable text.
    "svg.hashsalt": "colexis",  # Makes element IDs deterministic.
    "text.parse_math": False,  # A $ in a label is text.
}
_METADATA: dict[str, Any] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


class StyledFigure(Figure):
    """A Matplotlib figure that saves in colexis's style, and shows itself in a notebook."""

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with _apply_style():
            super().savefig(*arguments, **options)

    def serialize(self, format: str) -> bytes:
        """Return the file of this figure in `format`, one of `FORMATS`."""
        if format == "html":
            svg = self.serialize("svg")
            return b'<!doctype html>\n<meta charset="utf-8">\n' + svg[svg.index(b"<svg") :]
        content = io.BytesIO()
        self.savefig(content, format=format, metadata=_METADATA.get(format))
        return content.getvalue()

    def _repr_png_(self) -> bytes:
        content = io.BytesIO()
        self.savefig(content, format="png", dpi=130)
        return content.getvalue()


@contextmanager
def create_figure(
    width: float, height: float, title: str = "", caption: str = ""
) -> Iterator[StyledFigure]:
    """Yield a figure of `width` × `height` inches, and afterwards find fonts for its text."""
    with _apply_style():
        figure = StyledFigure(figsize=(width, height), layout="constrained")
        if title:
            figure.suptitle(textwrap.fill(title, int(width * 11)), fontsize=10, fontweight="bold")
        if caption:
            caption = textwrap.fill(caption, int(width * 19))
            figure.supxlabel(caption, x=0.01, ha="left", fontsize=6.5, color="#444")
        yield figure
        texts = figure.findobj(Text)
        for text in texts:
            text.set_text("\n".join(map(replace_control_characters, text.get_text().split("\n"))))
        families = _find_font_families(frozenset("".join(text.get_text() for text in texts)))
        for text in texts:
            text.set_fontfamily(families)


@contextmanager
def _apply_style() -> Iterator[None]:
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        # `_find_font_families` reports these once.
        warnings.filterwarnings("ignore", "Glyph .* missing from font|Matplotlib currently does")
        yield


def _find_font_families(characters: frozenset[str]) -> list[str]:
    """Return the base font, and the installed fonts that supply the `characters` it lacks."""
    missing = {ord(character) for character in characters if character.isprintable()}
    missing -= _read_code_points(font_manager.findfont(_BASE_FONT))
    families = [_BASE_FONT]
    fonts = sorted(font_manager.fontManager.ttflist, key=lambda f: ("Sans" not in f.name, f.name))
    for font in fonts:
        is_candidate = font.style == "normal" and not font.name.startswith("Last Resort")
        if missing and is_candidate and missing & _read_code_points(font.fname):
            missing -= _read_code_points(font.fname)
            families.append(font.name)
    if missing:
        sample = "".join(map(chr, sorted(missing)[:8]))
        log.warning("No installed font has %s. Install Noto, or save the figure as SVG.", sample)
    return [*families, "sans-serif"]


@cache
def _read_code_points(font_path: str) -> frozenset[int]:
    return frozenset(font_manager.get_font(font_path).get_charmap())
