"""Rendering of a report table as LaTeX."""

from colexis.reproduce.report import Table

_LATEX_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    # Braced, because \\ and \midrule would parse a following [ or * as an argument.
    | {character: f"{{{character}}}" for character in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "−": "$-$",
    }
)


def render_latex(table: Table) -> str:
    """Return `table` as LaTeX, which requires the booktabs and adjustbox packages."""
    text_table = table.format_for_display()
    header, *body = (
        " & ".join(map(_render_cell, row)) + r" \\"
        for row in [text_table.columns, *text_table.to_numpy()]
    )
    caption = " ".join(f"{table.title}. {table.note}".split()).translate(_LATEX_ESCAPES)
    lines = [
        r"% \usepackage{booktabs, adjustbox}",
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{caption}}}",
        r"\begin{adjustbox}{max totalsize={\linewidth}{0.85\textheight}}",
        rf"\begin{{tabular}}{{l{'c' * (text_table.shape[1] - 1)}}}",
        r"\toprule",
        header,
        r"\midrule",
        *body,
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{adjustbox}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _render_cell(text: str) -> str:
    value, _, interval = text.translate(_LATEX_ESCAPES).partition("\n")
    return rf"\shortstack{{{value}\\\scriptsize {interval}}}" if interval else value
