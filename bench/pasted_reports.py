"""Runs a campaign, and pastes the commands of each report.md into a shell in an empty folder."""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

SIGNAL_STATUSES = range(129, 160)
TIMED_OUT = 124


def canonical(assembly: str) -> list[str]:
    """Its words, with ids numbered as they appear, because assembling renumbers the named ones."""
    ids: dict[str, str] = {}
    words = re.sub(r"(?m)^;.*", "", assembly).split()
    return [ids.setdefault(word, f"%{len(ids)}") if word[0] == "%" else word for word in words]


def reproduces(folder: Path, kind: str) -> bool:
    report = (folder / "report.md").read_text(encoding="utf-8")
    block = re.search(r"^(`{3,})sh\n(.*?)^\1$", report, re.DOTALL | re.MULTILINE)
    if not block:
        return False
    *set_up, last = block[2].splitlines()
    with tempfile.TemporaryDirectory() as empty:
        prepared, result = (
            subprocess.run(["sh", "-e"], input=script.encode(), cwd=empty, capture_output=True)
            for script in ("\n".join(set_up), last)
        )
    if prepared.returncode:
        return False
    if kind in ("miscompile", "introduced-ub"):
        # The stock tools must emit the very module that was judged to be wrong.
        wrong = (folder / "after.spvasm").read_text(encoding="utf-8", errors="replace")
        return canonical(result.stdout.decode(errors="replace")) == canonical(wrong)
    if kind in ("crash", "hang", "out-of-memory"):
        return result.returncode in (*SIGNAL_STATUSES, TIMED_OUT) or result.returncode < 0
    return result.returncode in (1, 2)


def print_table(out: Path) -> None:
    counts: dict[str, Counter[str]] = {}
    for folder in sorted((out / "findings").glob("[!.]*/")):
        finding = json.loads((folder / "finding.json").read_text(encoding="utf-8"))
        works = reproduces(folder, finding["kind"])
        if not works:
            print(f"does not reproduce: {finding['signature']}", file=sys.stderr)
        counts.setdefault(finding["kind"], Counter()).update(
            findings=1,
            confirmed=int(finding["confirmation"]["confirmed"]),
            reproduced=int(works),
            amber=int((folder / "reproduce.amber").exists()),
        )
    print("| Kind | Findings | Confirmed | Commands reproduce it | Amber scripts |")
    print("|---|--:|--:|--:|--:|")
    for kind, row in sorted(counts.items()):
        cells = (row[name] for name in ("findings", "confirmed", "reproduced", "amber"))
        print(f"| {kind} | {' | '.join(map(str, cells))} |")


def main(build: Path, quick: bool) -> None:
    with tempfile.TemporaryDirectory() as out:
        command = [str(build / "wringer"), "fuzz", "--seed", "1", "--out", out]
        subprocess.run([*command, "--time", "20" if quick else "120"], capture_output=True)
        print_table(Path(out))
