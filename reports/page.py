"""report.html: a whole findings folder on one page that needs no other file."""

import base64
import hashlib
import math
from collections import Counter
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from . import charts, graph, highlight, issue, shell
from .finding import Finding, Json, read_json

TEMPLATES = Path(__file__).parent / "templates"
MOST_KEYS = 30


def numbers_in(value: Any) -> dict[str, float]:
    """The members of a JSON object that are numbers; none of anything else."""
    items = value.items() if isinstance(value, dict) else ()
    numbers = {name: item for name, item in items if isinstance(item, (int, float))}
    return {name: number for name, number in numbers.items() if math.isfinite(number)}


def table_in(value: Any) -> dict[str, dict[str, float]]:
    items = value.items() if isinstance(value, dict) else ()
    return {name: numbers_in(row) for name, row in items}


def list_in(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def load_statistics(folder: Path, problems: list[str]) -> Json:
    try:
        return read_json(folder / "stats.json") if (folder / "stats.json").exists() else {}
    except (OSError, ValueError) as error:
        problems.append(str(error))
        return {}


def format_count(number: float) -> str:
    return f"{round(number):,}"


def format_duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"


def headline_figures(statistics: Json, findings: list[Finding]) -> list[tuple[str, str]]:
    numbers = numbers_in(statistics)
    findings = [finding for finding in findings if finding.status != "fixed"]
    figures = [
        ("findings", format_count(len(findings))),
        ("new", format_count(sum(finding.status == "new" for finding in findings))),
        ("under a recipe", format_count(sum(bool(finding.reach) for finding in findings))),
        ("confirmed", format_count(sum(bool(finding.confirmed_by) for finding in findings))),
    ]
    labels = {"runs": "cases judged", "coverage": "coverage points", "corpus": "corpus cases"}
    figures += [(labels[name], format_count(numbers[name])) for name in labels if name in numbers]
    if "seconds" in numbers:
        figures.append(("time", format_duration(numbers["seconds"])))
    return figures


def describe_finding(finding: Finding) -> Json:
    reproducer = finding.users_reproducer
    has_both = finding.before and finding.after
    before = finding.before or (finding.shader if finding.language == "spirv" else "")
    return {
        "finding": finding,
        "notices": issue.notices(finding),
        "witness": issue.describe_witness(finding.witness) if finding.witness else "",
        "log": issue.log_excerpt(finding),
        "stack": issue.stack(finding),
        "rows": highlight.side_by_side(finding.before, finding.after) if has_both else [],
        "listing": highlight.listing(finding.shader, finding.language),
        "graphs": {
            "before": graph.graphs_of(before, finding.after),
            "after": graph.graphs_of(finding.after, before),
        },
        "script": shell.script(finding),
        "users_script": shell.script(finding, reproducer) if reproducer else "",
        "suspects": [issue.describe_suspect(suspect) for suspect in finding.suspects],
        "suspects_note": issue.SUSPECTS_NOTES.get(finding.suspects_from, ""),
    }


def describe_campaign(statistics: Json) -> Json:
    timeline = [numbers_in(row) for row in list_in(statistics.get("timeline"))]
    passes = table_in(statistics.get("passes"))
    return {
        "statistics": statistics,
        "charts": {
            "Coverage over time": charts.over_time(timeline, "coverage", "#3b82f6"),
            "Findings over time": charts.over_time(timeline, "findings", "#e5484d"),
        },
        "outcomes": numbers_in(statistics.get("outcomes")),
        "targets": table_in(statistics.get("targets")),
        "passes": sorted(passes.items(), key=lambda row: (-row[1].get("failed", 0), row[0])),
        "keys": Counter(numbers_in(statistics.get("keys"))).most_common(MOST_KEYS),
        "not_reproduced": list_in(statistics.get("not_reproduced")),
    }


def filter_choices(findings: list[Finding]) -> dict[str, Counter[str]]:
    return {
        "status": Counter(finding.status for finding in findings),
        "reach": Counter(label for finding in findings for label in finding.reach_labels),
        "pass": Counter(finding.culprit for finding in findings),
    }


def render(folder: Path, findings: list[Finding], problems: list[str]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(thousands=format_count, duration=format_duration)
    statistics = load_statistics(folder, problems)
    script = (TEMPLATES / "report.js").read_text(encoding="utf-8")
    left_out = sum(not finding.is_listed for finding in findings)
    findings = [finding for finding in findings if finding.is_listed]
    findings.sort(key=lambda finding: (finding.status == "fixed", finding.status != "new"))
    items = [describe_finding(finding) for finding in findings]
    graph.lay_out([each for item in items for side in item["graphs"].values() for each in side])
    return environment.get_template("report.html").render(
        name=folder.resolve().name,
        figures=headline_figures(statistics, findings),
        kinds=Counter(finding.kind for finding in findings),
        choices=filter_choices(findings),
        left_out=left_out,
        findings=items,
        problems=problems,
        box=(graph.BOX_WIDTH, graph.BOX_HEIGHT),
        style=Markup((TEMPLATES / "report.css").read_text(encoding="utf-8")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        **describe_campaign(statistics),
    )
