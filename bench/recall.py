"""How many faults that are planted in SPIRV-Tools a campaign reports, and how soon.

The faults are mechanical edits of the recipes' passes and folding rules: see recall_planting.py.
Each of a sample that changes an output gets a campaign from an empty corpus, with the unchanged
tools as its baseline.
"""

import random
import statistics
import tempfile
from collections import Counter
from pathlib import Path

from recall_build import Planted, build_planted
from recall_campaign import hunt
from recall_planting import Fault
from recall_survey import Survey

REPORTED = "reported"
UNREPORTED = "changes an output, and is not reported"
UNCHANGED = "reached, and changes no output in the corpus"
UNREACHED = "never reached"


def print_reach(faults: list[Fault], survey: Survey) -> None:
    unreached = [fault.place.split(":") for fault in faults if not survey.counts[fault.number]]
    reached = len(faults) - len(unreached)
    print(f"A campaign reaches {reached} of {len(faults)} faults, and misses these lines:\n")
    for name in sorted({name for name, _ in unreached}):
        lines = dict.fromkeys(line for other, line in unreached if other == name)
        print(f"- {name}: {' '.join(lines)}")


def measure(planted: Planted, survey: Survey, fault: Fault, limit: float) -> tuple[str, float]:
    if not survey.counts[fault.number]:
        return UNREACHED, 0
    if not survey.changes_an_output(fault.number):
        return UNCHANGED, 0
    with tempfile.TemporaryDirectory() as folder:
        found = hunt(planted, Path(folder), fault.number, limit, "--seed", "1")
    return (REPORTED, found[1]) if found else (UNREPORTED, limit)


def print_sample(planted: Planted, survey: Survey, size: int, limit: float) -> None:
    print("\n| Place | Fault | Outcome | Processor seconds |\n|---|---|---|--:|")
    outcomes: Counter[str] = Counter()
    times = []
    for fault in random.Random(1).sample(planted.faults, size):
        outcome, seconds = measure(planted, survey, fault, limit)
        print(f"| {fault.place} | {fault.kind} | {outcome} | {seconds:.1f} |", flush=True)
        outcomes[outcome] += 1
        if outcome == REPORTED:
            times.append(seconds)
    print("\n| Outcome | Faults |\n|---|--:|")
    for outcome in REPORTED, UNREPORTED, UNCHANGED, UNREACHED:
        print(f"| {outcome} | {outcomes[outcome]} |")
    if times:
        print(f"\nA report took {statistics.mean(times):.1f} s on average.")


def main(build: Path, quick: bool) -> None:
    del build  # The faults need a build of their own.
    size, limit = (20, 15) if quick else (200, 60)
    planted = build_planted()
    with tempfile.TemporaryDirectory() as folder:
        survey = Survey(planted, Path(folder), 2 * limit)
        print_reach(planted.faults, survey)
        print_sample(planted, survey, size, limit)
