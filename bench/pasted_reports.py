"""Pastes the commands of each report.md into a shell in an empty folder, and checks what they show.

As a benchmark it runs a campaign first. For one that has been run:
    python3 bench/pasted_reports.py DIR [--toolchain PREFIX]
"""

import argparse
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

TIMED_OUT = 124
FATAL_SIGNALS = (signal.SIGSEGV, signal.SIGBUS, signal.SIGFPE, signal.SIGILL, signal.SIGABRT)
RUNS_FOR_NONDETERMINISM = 10


@dataclass(frozen=True)
class Paste:
    """A report whose commands have been run in `shell`; the rest is about the last of them."""

    folder: Path
    finding: dict[str, Any]
    shell: Callable[[str], tuple[int, str]]
    script: str
    status: int
    output: str


def canonical(assembly: str) -> list[str]:
    """Its words, with ids numbered as they appear, because assembling renumbers the named ones."""
    ids: dict[str, str] = {}
    words = re.sub(r"(?m)^;.*", "", assembly).split()
    return [ids.setdefault(word, f"%{len(ids)}") if word[0] == "%" else word for word in words]


def is_judged_output(paste: Paste, assembly: str) -> bool:
    path = paste.folder / "after.spvasm"
    return path.is_file() and canonical(assembly) == canonical(path.read_text("utf-8", "replace"))


def emits_the_wrong_module(paste: Paste) -> bool:
    return is_judged_output(paste, paste.output)


def crashes(paste: Paste) -> bool:
    by_signal = any(paste.status in (-number, 128 + number) for number in FATAL_SIGNALS)
    return by_signal or bool(re.search("Sanitizer: |: runtime error: ", paste.output))


def runs_away(paste: Paste) -> bool:
    """Which limit an endless loop meets first depends on the machine."""
    return paste.status == TIMED_OUT or bool(re.search("bad_alloc|out.of.memory", paste.output))


def wording(message: str) -> str:
    """Without ids, positions and types."""
    return " ".join(re.findall("[A-Za-z]+", re.sub(r"\S*[%\d]\S*|Type[A-Z]\w*", "", message)))


def gives_the_same_message(paste: Paste) -> bool:
    message = wording(paste.finding["log"].strip().partition("\n")[0])
    # spirv-as exits with its negative error code, which lies above those of signals.
    refused = paste.status in (1, 2) or paste.status > 192
    return refused and bool(message) and message in wording(paste.output)


def changes_the_module(paste: Paste) -> bool:
    """`cmp` alone would fail for ids that are merely numbered anew."""
    if not paste.script.splitlines()[-1].startswith("cmp "):
        return gives_the_same_message(paste)
    return paste.status == 1 and is_judged_output(paste, paste.shell("spirv-dis again.spv")[1])


def differs_in_some_run(paste: Paste) -> bool:
    return any(paste.shell(paste.script)[0] == 1 for _ in range(RUNS_FOR_NONDETERMINISM))


CHECKS = {
    "crash": crashes,
    "hang": runs_away,
    "out-of-memory": runs_away,
    "invalid-output": gives_the_same_message,
    "rejects-valid": gives_the_same_message,
    "miscompile": emits_the_wrong_module,
    "introduced-ub": emits_the_wrong_module,
    "round-trip": changes_the_module,
    "nondeterminism": differs_in_some_run,
}


def fails_under_recipe(paste: Paste) -> bool:
    """A whole recipe need not give the module or the message that the guilty pass alone gives."""
    if paste.finding["kind"] in ("miscompile", "introduced-ub"):
        return paste.status == 0
    return paste.status != 0


def fault_of(folder: Path, finding: dict[str, Any], prefix: Path) -> str:
    """Why the report's commands do not show its bug; empty if they do."""
    report = (folder / "report.md").read_text(encoding="utf-8")
    blocks = re.findall(r"^(`{3,})sh\n(.*?)^\1$", report, re.DOTALL | re.MULTILINE)
    checks = [fails_under_recipe] * (len(blocks) - 1) + [CHECKS[finding["kind"]]]
    faults = [
        fault_of_script(folder, finding, prefix, script, check)
        for (_, script), check in zip(blocks, checks)
    ]
    return "; ".join(filter(None, faults)) if blocks else "it has no commands"


def fault_of_script(
    folder: Path, finding: dict[str, Any], prefix: Path, text: str, check: Callable[[Paste], bool]
) -> str:
    *set_up, last = text.split("\n")[:-1]
    environment = {**os.environ, "PATH": f"{prefix}/bin:{os.environ['PATH']}"}
    with tempfile.TemporaryDirectory() as empty:

        def shell(script: str) -> tuple[int, str]:
            result = subprocess.run(
                ["sh", "-e"], input=script.encode(), cwd=empty, env=environment, capture_output=True
            )
            return result.returncode, (result.stdout + result.stderr).decode(errors="replace")

        status, output = shell("\n".join(set_up))
        if status:
            return f"an earlier command exits with {status}: {output[:200]!r}"
        paste = Paste(folder, finding, shell, text, *shell(last))
        if check(paste):
            return ""
    return f"`{last}` exits with {paste.status}: {paste.output[:200]!r}"


def print_table(out: Path, prefix: Path) -> bool:
    counts: dict[tuple[str, str], Counter[str]] = {}
    for folder in sorted((out / "findings").glob("[!.]*/")):
        finding = json.loads((folder / "finding.json").read_text(encoding="utf-8"))
        fault = fault_of(folder, finding, prefix)
        if fault:
            print(f"{folder.name} does not reproduce: {fault}", file=sys.stderr)
        tool = "spirv-opt" if finding["culprit"].startswith("-") else finding["culprit"]
        counts.setdefault((tool, finding["kind"]), Counter()).update(
            findings=1,
            confirmed=int(finding["confirmation"]["confirmed"]),
            reproduced=int(not fault),
            amber=int((folder / "reproduce.amber").exists()),
        )
    print("| Tool | Kind | Findings | Confirmed | Commands reproduce it | Amber scripts |")
    print("|---|---|--:|--:|--:|--:|")
    for (tool, kind), row in sorted(counts.items()):
        cells = (row[name] for name in ("findings", "confirmed", "reproduced", "amber"))
        print(f"| {tool} | {kind} | {' | '.join(map(str, cells))} |")
    return bool(counts) and all(row["findings"] == row["reproduced"] for row in counts.values())


def linked_prefix(build: Path) -> Path:
    cache = (build / "CMakeCache.txt").read_text(encoding="utf-8")
    return Path(re.findall("^spirv_tools_INCLUDE_DIR:PATH=(.*)", cache, re.MULTILINE)[0]).parent


def main(build: Path, quick: bool) -> None:
    with tempfile.TemporaryDirectory() as out:
        command = [str(build / "wringer"), "fuzz", "--seed", "1", "--out", out]
        command += ["--time", "10" if quick else "120"]
        campaign = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if campaign.returncode != 1:
            raise SystemExit(f"the campaign has no findings to check: {campaign.stderr[-500:]}")
        print_table(Path(out), linked_prefix(build))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Checks the commands of a campaign's reports.")
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--toolchain", type=Path, default=Path("/usr"), metavar="PREFIX")
    arguments = parser.parse_args()
    if not (arguments.folder / "findings").is_dir():
        parser.error(f"{arguments.folder} has no findings/")
    sys.exit(0 if print_table(arguments.folder, arguments.toolchain.resolve()) else 1)
