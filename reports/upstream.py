"""upstream.md: the findings of a folder as a list of reports to file, the most serious first."""

from urllib.parse import quote

from .finding import Finding
from .markdown import code, prose
from .projects import is_deprecated, private_way, project_of

TO_FILE = "To file"
PRIVATE = "Memory errors, to be kept private"
FILED = "Already filed"
DEPRECATED = "In glslang's HLSL front end, which takes no reports"


def section_and_advice(finding: Finding) -> tuple[str, str]:
    project = project_of(finding)
    if finding.url:
        return FILED, prose(finding.url)
    if finding.memory_unsafe:
        return PRIVATE, f"Do not publish it, but {private_way(project)}"
    if is_deprecated(finding):
        return DEPRECATED, ""
    return TO_FILE, f"File it with [{project.name}]({project.tracker})." if project else ""


def entry(finding: Finding, advice: str) -> str:
    name = finding.folder.name
    words = [f"[{code(name)}](findings/{quote(name)}/report.md):", f"{prose(finding.title)}."]
    if finding.reach:
        words.append(f"It shows under {code(' '.join(finding.reach))}.")
    if not finding.confirmed_by:
        words.append("It is unconfirmed.")
    return " ".join([*words, advice]).rstrip()


def render(findings: list[Finding]) -> str:
    """The findings come in the order of their rank."""
    sections: dict[str, list[str]] = {TO_FILE: [], PRIVATE: [], FILED: [], DEPRECATED: []}
    for finding in findings:
        if finding.is_listed and finding.status in ("new", "known", "filed"):
            heading, advice = section_and_advice(finding)
            sections[heading].append(f"{len(sections[heading]) + 1}. {entry(finding, advice)}")
    parts = ["# Reports for upstream", "Search a project's tracker before you file."]
    for heading, lines in sections.items():
        parts += [f"## {heading}", "\n".join(lines)] if lines else []
    return "\n\n".join(parts) + "\n"
