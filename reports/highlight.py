"""Shaders as coloured HTML, alone or side by side."""

import difflib
import itertools
from typing import NamedTuple

import pygments  # type: ignore
from markupsafe import Markup
from pygments import formatters, lexer, lexers, token

from . import assembly

CONTEXT_LINES = 4
MOST_LINES = 1500


class AssemblyLexer(lexer.RegexLexer):  # type: ignore
    """Pygments has no lexer for SPIR-V."""

    tokens = {
        "root": [
            (r"\s+", token.Text),
            (r"%\w+", token.Name.Variable),
            (r"Op[A-Z]\w*", token.Keyword),
            (r"-?\d[\w.+-]*", token.Number),
            (r'"(?:\\[\s\S]|[^"\\])*"?', token.String),
            (r";.*", token.Comment),
            (r"\w+|.", token.Text),
        ]
    }


# By finding.json's "language".
LEXERS = {
    "spirv": AssemblyLexer(stripnl=False),
    "hlsl": lexers.HLSLShaderLexer(stripnl=False),
    "glsl": lexers.GLShaderLexer(stripnl=False),
    "opencl-c": lexers.CLexer(stripnl=False),
}
FORMATTER = formatters.HtmlFormatter(nowrap=True)


class Row(NamedTuple):
    change: str  # "same", "changed", or "far" from any change.
    before: Markup | None
    after: Markup | None


def coloured(lines: list[str], language: str) -> list[Markup]:
    """Pygments escapes the text, and closes every element at the end of each line."""
    text = "".join(f"{line}\n" for line in lines)
    html = pygments.highlight(text, LEXERS.get(language, LEXERS["spirv"]), FORMATTER)
    return [Markup(line) for line in html.split("\n")[: len(lines)]]


def lines_of(text: str) -> list[str]:
    lines = assembly.without_header(text).splitlines()
    if len(lines) > MOST_LINES:
        return [*lines[:MOST_LINES], f"; and {len(lines) - MOST_LINES} more lines"]
    return lines


def listing(text: str, language: str) -> Markup:
    return Markup("\n").join(coloured(lines_of(text), language))


def side_by_side(before: str, after: str) -> list[Row]:
    old, new = ([text.strip() for text in lines_of(module)] for module in (before, after))
    matcher = difflib.SequenceMatcher(None, old, new, autojunk=False)
    old_html, new_html = coloured(old, "spirv"), coloured(new, "spirv")
    pairs = [
        (tag != "equal", left, right)
        for tag, i, j, k, m in matcher.get_opcodes()
        for left, right in itertools.zip_longest(old_html[i:j], new_html[k:m])
    ]
    rows = []
    for index, (changed, left, right) in enumerate(pairs):
        around = pairs[max(0, index - CONTEXT_LINES) : index + CONTEXT_LINES + 1]
        is_near = any(pair[0] for pair in around)
        rows.append(Row("changed" if changed else "same" if is_near else "far", left, right))
    return rows
