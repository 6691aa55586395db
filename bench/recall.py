"""How many faults that are planted in SPIRV-Tools a campaign reports, and how soon.

The faults are mechanical edits of the recipes' passes and folding rules: see recall_planting.py.
Each gets a campaign of its own from an empty corpus, with the unchanged tools as its baseline. Many
an edit only costs an optimisation, so those that change no output are counted apart.
"""

import array
import ctypes
import os
import random
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from recall_build import Planted, build_planted
from recall_planting import SWITCH_LIMIT, Fault
from throughput import PR_SET_CHILD_SUBREAPER, children_seconds

REPORTED = "reported"
UNREACHED = "never reached"
HARMLESS = "reached, and changed no output in the corpus"
UNNOTICED = "reached, changed an output, and not noticed"
RUNS_IN_FIRST_ROUND = 150


class Campaign:
    """With one fault switched on, or none."""

    def __init__(self, planted: Planted, folder: Path, fault: Fault | None) -> None:
        self.planted, self.folder, self.rounds = planted, folder, 0
        self.clean = {**os.environ, "WRINGER_PYTHON": "true"}
        self.faulty = {**self.clean, "PLANTED_COUNTS": str(folder / "counts")}
        if fault:
            self.faulty["PLANTED_FAULT"] = str(fault.number)
        (folder / "counts").write_bytes(bytes(4 * SWITCH_LIMIT))

    def run(self, environment: dict[str, str], program: str, *arguments: str | Path) -> bytes:
        command = [self.planted.build / program, *arguments]
        return subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, check=False
        ).stdout

    def fuzz(self, runs: int, *flags: str | Path) -> None:
        self.rounds += 1
        self.run(self.faulty, "wringer", "fuzz", "--target", "optimizer", "--jobs", "1", "--out",
                 "out", "--runs", str(runs), "--seed", str(self.rounds), "--timeout", "1", *flags)

    def has_reported(self) -> bool:
        """A finding counts only if its case has no such finding without the fault."""
        return any(
            self.verdict(self.faulty, case) not in ("", self.verdict(self.clean, case))
            for case in self.folder.glob("out/findings/*/reduced.case")
        )

    def verdict(self, environment: dict[str, str], case: Path) -> str:
        """The kind of finding and its pass."""
        words = self.run(environment, "wringer", "check", case).decode().split(":")
        return words[1] if words[0] == "finding" else ""

    def changes_an_output(self) -> bool:
        return len({self.run(environment, "bench-outputs", "out/corpus")
                    for environment in (self.clean, self.faulty)}) > 1

    def counts(self) -> "array.array[int]":
        return array.array("I", (self.folder / "counts").read_bytes())


def hunt(planted: Planted, fault: Fault, limit: float) -> tuple[str, float]:
    """The time is that of all the campaign's processes, up to the end of the round that reports."""
    with tempfile.TemporaryDirectory() as folder:
        campaign, seconds = Campaign(planted, Path(folder), fault), 0.0
        while seconds < limit:
            start = children_seconds()
            campaign.fuzz(RUNS_IN_FIRST_ROUND * 2**campaign.rounds, "--baseline", planted.baseline)
            seconds += children_seconds() - start
            if campaign.has_reported():
                return REPORTED, seconds
        if not campaign.counts()[fault.number]:
            return UNREACHED, seconds
        return (UNNOTICED if campaign.changes_an_output() else HARMLESS), seconds


def print_reach(planted: Planted, runs: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        campaign = Campaign(planted, Path(folder), None)
        Path(folder, "known").write_text("*\n", encoding="utf-8")
        campaign.fuzz(runs, "--suppressions", "known")
        counts = campaign.counts()
    unreached = [fault.place.split(":") for fault in planted.faults if not counts[fault.number]]
    total = len(planted.faults)
    print(f"{runs} cases reach {total - len(unreached)} of {total} faults, and miss these lines:\n")
    for name in sorted({name for name, _ in unreached}):
        lines = dict.fromkeys(line for other, line in unreached if other == name)
        print(f"- {name}: {' '.join(lines)}")


def main(build: Path, quick: bool) -> None:
    del build  # The faults need a build of their own.
    planted = build_planted()
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    print_reach(planted, 10000 if quick else 100000)
    print("\n| Place | Fault | Outcome | Processor seconds |\n|---|---|---|--:|")
    outcomes: Counter[str] = Counter()
    seconds_to_report = 0.0
    for fault in random.Random(1).sample(planted.faults, 20 if quick else 200):
        outcome, seconds = hunt(planted, fault, 10 if quick else 60)
        print(f"| {fault.place} | {fault.kind} | {outcome} | {seconds:.1f} |", flush=True)
        outcomes[outcome] += 1
        seconds_to_report += seconds if outcome == REPORTED else 0
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)
    print("\n| Outcome | Faults |\n|---|--:|")
    for outcome in REPORTED, UNNOTICED, HARMLESS, UNREACHED:
        print(f"| {outcome} | {outcomes[outcome]} |")
    print(f"\nA report took {seconds_to_report / max(outcomes[REPORTED], 1):.1f} s on average.")
