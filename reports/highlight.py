"""Shaders as coloured HTML, alone or side by side."""

import difflib
import itertools
import re
from typing import NamedTuple

from markupsafe import Markup, escape

from . import assembly

TOKEN = re.compile(
    r"""(?P<comment>^\s*;.*|//.*)
      | (?P<string>"(?:\\.|[^"\\])*")
      | (?P<id>%\w+)
      | (?P<keyword>\b(?:Op[A-Z]\w+|if|else|for|while|do|switch|case|default|break|continue|return
          |discard|struct|cbuffer|static|const|in|out|inout|void
          |(?:bool|u?int|half|float|double)\d?(?:x\d)?)\b)
      | (?P<number>(?<![\w.])-?\d[\w.+-]*)""",
    re.VERBOSE,
)
CONTEXT_LINES = 4
MOST_LINES = 1500


class Row(NamedTuple):
    change: str  # "same", "changed", or "far" from any change.
    before: Markup | None
    after: Markup | None


def line(text: str) -> Markup:
    pieces, end = [], 0
    for match in TOKEN.finditer(text):
        pieces.append(escape(text[end : match.start()]))
        pieces.append(Markup('<i class="{}">{}</i>').format(match.lastgroup, match[0]))
        end = match.end()
    return Markup().join([*pieces, text[end:]])


def lines_of(text: str) -> list[str]:
    lines = assembly.without_header(text).splitlines()
    if len(lines) > MOST_LINES:
        return [*lines[:MOST_LINES], f"; and {len(lines) - MOST_LINES} more lines"]
    return lines


def listing(text: str) -> Markup:
    return Markup("\n").join(map(line, lines_of(text)))


def side_by_side(before: str, after: str) -> list[Row]:
    old, new = ([text.strip() for text in lines_of(module)] for module in (before, after))
    matcher = difflib.SequenceMatcher(None, old, new, autojunk=False)
    pairs = [
        (tag != "equal", left, right)
        for tag, i, j, k, m in matcher.get_opcodes()
        for left, right in itertools.zip_longest(map(line, old[i:j]), map(line, new[k:m]))
    ]
    rows = []
    for index, (changed, left, right) in enumerate(pairs):
        around = pairs[max(0, index - CONTEXT_LINES) : index + CONTEXT_LINES + 1]
        is_near = any(pair[0] for pair in around)
        rows.append(Row("changed" if changed else "same" if is_near else "far", left, right))
    return rows
