"""Reads findings from their folders."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Finding:
    folder: Path
    kind: str
    signature: str
    signatures: list[str]  # Those of its other cases too.
    title: str
    rank: int  # The lower, the sooner it is to be read.
    status: str
    known_as: str
    known_cause: str
    url: str
    duplicate_of: str
    excuse: str  # Why the last run left it out.
    first_seen: str
    last_seen: str
    came_back: str
    sources: list[str]
    reach: list[str]
    recipe_reproducer: Json
    source_reproducer: Json
    suspects: list[Json]
    suspects_from: str
    rule: str  # What the specification asks, where no tool fails and no value is wrong,
    rule_source: str  # and its section.
    culprit: str
    pass_class: str
    reason: str
    passes: list[str]
    options: list[str]
    language: str
    task: str
    target_env: str
    entry_point: str
    toolchain: str
    compiler: str  # Empty for the toolchain's own.
    compiler_release: str
    sanitizers: str
    memory_unsafe: bool
    frames: list[str]
    log: str
    witness: Json
    amber: Json  # What a script must run, where the shader and the witness will not do.
    confirmed_by: str
    confirmation: str
    releases: list[Json]
    files: list[Json]
    commands: list[Json]
    size: int
    original_size: int
    size_unit: str
    case_count: int
    other_cases: int
    shader: str
    before: str
    after: str

    @property
    def blames_a_pass(self) -> bool:
        return self.culprit.startswith("-")

    @property
    def other_signatures(self) -> list[str]:
        return [each for each in self.signatures if each != self.signature]

    @property
    def is_listed(self) -> bool:
        return not self.excuse and not self.duplicate_of

    @property
    def users_reproducer(self) -> Json:
        """The files and commands that show it as users would meet it; empty if there are none."""
        return self.source_reproducer or self.recipe_reproducer

    @property
    def reach_labels(self) -> list[str]:
        return [*self.reach, *(["source"] if self.source_reproducer else [])] or ["none"]


def read_text(path: Path) -> str:
    """Empty for a missing file, and for a link, which could bring in any of the user's files."""
    if path.is_symlink() or not path.is_file():
        return ""
    return path.read_text(encoding="utf-8", errors="replace")


def read_json(path: Path) -> Json:
    try:
        value = json.loads(read_text(path))
    except ValueError as error:
        raise ValueError(f"{path}: missing or damaged: {error}") from error
    if not isinstance(value, dict):
        raise ValueError(f"{path}: not a JSON object")
    if value.get("format_version", FORMAT_VERSION) != FORMAT_VERSION:
        raise ValueError(f"{path}: written by another release of wringer")
    return value


def load_finding(folder: Path) -> Finding:
    path = folder / "finding.json"
    data = read_json(path)
    try:
        confirmation = data.get("confirmation", {})
        texts = "culprit pass_class reason language task target_env entry_point toolchain"
        texts += " sanitizers log size_unit known_as known_cause url duplicate_of excuse"
        texts += " first_seen last_seen came_back suspects_from rule rule_source"
        texts += " compiler compiler_release"
        fields: Json = {name: str(data.get(name, "")) for name in texts.split()}
        for name in ("passes", "options", "frames", "sources", "reach", "signatures"):
            fields[name] = [str(item) for item in data.get(name, [])]
        for name in ("releases", "files", "commands", "suspects"):
            fields[name] = [dict(item) for item in data.get(name, [])]
        return Finding(
            folder=folder,
            kind=str(data["kind"]),
            signature=str(data["signature"]),
            title=str(data.get("title", data["signature"])),
            rank=int(data.get("rank", 0)),
            status=str(data.get("status", "new")),
            recipe_reproducer=dict(data.get("recipe_reproducer", {})),
            source_reproducer=dict(data.get("source_reproducer", {})),
            other_cases=len(list((folder / "cases").glob("*.case"))),
            memory_unsafe=bool(data.get("memory_unsafe")),
            witness=dict(data.get("witness", {})),
            amber=dict(data.get("amber", {})),
            confirmed_by=str(confirmation.get("confirmed_by", "")),
            confirmation=str(confirmation.get("reason", "it was not replayed")),
            size=int(data.get("size", 0)),
            original_size=int(data.get("original_size", 0)),
            case_count=max(1, len(read_text(folder / "cases.txt").split())),
            shader=read_text(folder / Path(data.get("shader_file", "reduced.spvasm")).name),
            before=read_text(folder / "before.spvasm"),
            after=read_text(folder / "after.spvasm"),
            **fields,
        )
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise ValueError(f"{path}: not a finding's description: {error!r}") from error


def load_findings(folder: Path) -> tuple[list[Finding], list[str]]:
    """The findings, the gravest first, and a message for each that cannot be read."""
    findings, problems = [], []
    for path in sorted((folder / "findings").glob("[!.]*/")):
        try:
            findings.append(load_finding(path))
        except (OSError, ValueError) as error:
            problems.append(str(error))
    return sorted(findings, key=lambda finding: finding.rank), problems
