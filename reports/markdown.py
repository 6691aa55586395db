"""Text as Markdown.

Whatever may come from a shader goes into code spans and fences, where Markdown, HTML and
@-mentions mean nothing.
"""

import re


def printable(text: str) -> str:
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", text)


def ticks_for(text: str, fewest: int) -> str:
    return "`" * max(fewest, *(len(run) + 1 for run in re.findall("`*", text)))


def code(text: str) -> str:
    line = printable(" ".join(text.split())) or "?"
    ticks, padding = ticks_for(line, 1), " " if "`" in line else ""
    return f"{ticks}{padding}{line}{padding}{ticks}"


def fenced(text: str, language: str = "text") -> str:
    ticks = ticks_for(text, 3)
    return f"{ticks}{language}\n{text.rstrip()}\n{ticks}"


def prose(text: str) -> str:
    """Plain where that is harmless."""
    return text if re.fullmatch(r"[A-Za-z0-9 ,.;:'\"()+=/-]*", text) else code(text)
