"""How the optimiser's target does under ClusterFuzz, with the files that OSS-Fuzz gets.

Run it with --sanitize. The planted faults have a build of their own: see recall_build.py.
"""

import os
import random
import re
import shutil
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from recall_build import CHECKOUT, Planted, build_planted
from recall_campaign import read_counts
from recall_planting import SWITCH_LIMIT, Fault

SHIPPED = CHECKOUT / "oss-fuzz"
RECORDS = CHECKOUT / "tests/findings"
# ClusterFuzz allows 25 s by the clock, of which a busy machine gets less use.
TIMEOUT = "-timeout=" + os.environ.get("WRINGER_BENCH_TIMEOUT", "25")
# Files that have bugs on record, and a pass that runs each.
FILES_WITH_RECORDS = {
    "aggressive_dead_code_elim_pass.cpp": "--eliminate-dead-code-aggressive",
    "ccp_pass.cpp": "--ccp",
    "const_folding_rules.cpp": "--simplify-instructions",
    "copy_prop_arrays.cpp": "--copy-propagate-arrays",
    "dead_branch_elim_pass.cpp": "--eliminate-dead-branches",
    "dead_insert_elim_pass.cpp": "--eliminate-dead-inserts",
    "eliminate_dead_members_pass.cpp": "--eliminate-dead-members",
    "folding_rules.cpp": "--simplify-instructions",
    "if_conversion.cpp": "--if-conversion",
    "inline_pass.cpp": "--inline-entry-points-exhaustive",
    "loop_unroller.cpp": "--loop-unroll",
    "vector_dce.cpp": "--vector-dce",
}
CASES_FOR_A_FAULT = 4


@dataclass
class Target:
    build: Path
    folder: Path
    settings: dict[str, str] = field(default_factory=dict)

    def ship(self) -> None:
        """As build.sh does."""
        if not self.program().exists():
            shutil.copy(self.build / "wringer-fuzz", self.program())
        shutil.copy(SHIPPED / "target.options", f"{self.program()}.options")
        shutil.copy(SHIPPED / "wringer.suppressions", self.folder)
        subprocess.run([self.build / "wringer-replay-records", RECORDS, self.folder],
                       env=os.environ | self.settings, capture_output=True, check=True)

    def program(self) -> Path:
        return self.folder / "wringer-fuzz-optimizer"

    def lines(self, *arguments: str | Path, **settings: str) -> Iterator[str]:
        """The log. The target ends when the caller stops reading."""
        with subprocess.Popen(
            [SHIPPED / "run", self.program(), TIMEOUT, *arguments], cwd=self.folder, text=True,
            errors="replace", stderr=subprocess.PIPE, env=os.environ | self.settings | settings,
        ) as process:
            try:
                yield from process.stderr or []
            finally:
                process.kill()

    def log(self, *arguments: str | Path, **settings: str) -> str:
        return "".join(self.lines(*arguments, **settings))


def filing(log: str) -> str:
    """What ClusterFuzz tells stops apart by; empty if the target did not stop."""
    if causes := re.findall(r"Assertion `FuzzerHash=\w+ (.*)' failed", log):
        return str(causes[-1])
    frames = re.search(r"^DEDUP_TOKEN: (.*)", log, re.MULTILINE)
    return "a memory error in " + re.sub(r"\(.*?\)|\w+::", "", frames[1]) if frames else ""


def measure_stops(target: Target, seeds: range, limit: int) -> list[Path]:
    print("| Seed | Runs | Known bugs passed over | Stop |\n|--:|--:|--:|---|")
    runs, stops = [], []
    for seed in seeds:
        stop = target.folder / f"stop-{seed}"
        log = target.log(f"-seed={seed}", f"-runs={limit}", "-print_final_stats=1",
                         f"-exact_artifact_path={stop}")
        runs.append(int(re.findall(r"number_of_executed_units: (\d+)", log)[-1]))
        stops += [stop] if stop.exists() else []
        cause = filing(log).replace("|", "\\|")
        print(f"| {seed} | {runs[-1]} | {log.count('Known: ')} | {cause} |", flush=True)
    print(f"\nThe median is {statistics.median(runs):.0f} runs.")
    return stops


def measure_build_check(target: Target, seeds: range) -> None:
    passed = sum("Done 4 runs" in target.log(f"-seed={seed}", "-runs=4") for seed in seeds)
    print(f"\n{passed} of {len(seeds)} seeds pass the build check.")


def measure_minimizing(target: Target, stops: list[Path]) -> None:
    print("\n| Stop | Bytes | Minimised | Same bug |\n|---|--:|--:|---|")
    for stop in stops:
        small = stop.with_suffix(".small")
        log = target.log("-minimize_crash=1", "-max_total_time=600",
                         f"-exact_artifact_path={small}", stop)
        before = filing(target.log(stop))
        is_same = small.exists() and before and filing(target.log(small)) == before
        size = small.stat().st_size if small.exists() else log.splitlines()[-1]
        print(f"| {stop.name} | {stop.stat().st_size} | {size} | {'yes' if is_same else 'no'} |",
              flush=True)


def passing_corpus(target: Target, flag: str) -> list[Path]:
    corpus = target.folder / f"corpus{flag}"
    if not corpus.is_dir():
        corpus.mkdir()
        (target.folder / "anything").write_text("*\n", encoding="utf-8")
        target.log("-seed=1", "-runs=300", corpus, WRINGER_PASSES=flag,
                   WRINGER_SUPPRESSIONS="anything")
    return sorted(corpus.iterdir())


def reached_faults(target: Target, faults: list[Fault], corpus: list[Path]) -> list[Fault]:
    path = target.folder / "counts"
    path.write_bytes(bytes(4 * SWITCH_LIMIT))
    target.log(*corpus, PLANTED_COUNTS=str(path), WRINGER_SUPPRESSIONS="anything")
    counts = read_counts(path)
    return [fault for fault in faults if counts[fault.number]]


def fates_of_failures(target: Target, corpus: list[Path]) -> list[str]:
    """For each of the first cases that the fault breaks: the record that it passed for, or ""."""
    (target.folder / "wringer.suppressions").unlink(missing_ok=True)
    if not filing(target.log("-timeout=5", *corpus)):
        return []
    target.ship()
    fates = []
    for line in target.lines(*corpus, WRINGER_RECORD="reported"):
        if line.startswith(("Known: ", "Recorded: ")):
            fates.append(line.split()[1] if line.startswith("Known") else "")
        if len(fates) == CASES_FOR_A_FAULT:
            break
    return fates


def measure_planted(planted: Planted, folder: Path, seed: int, count: int) -> None:
    """From each file, `count` faults at random among those that break a passing case."""
    target = Target(planted.build, folder)
    target.ship()
    print("\n| Place | Fault | Broken cases | Passed for |\n|---|---|--:|---|")
    found: list[list[str]] = []
    for name, flag in FILES_WITH_RECORDS.items():
        target.settings = {}
        corpus = passing_corpus(target, flag)
        faults = [fault for fault in planted.faults if fault.place.startswith(name)]
        faults = reached_faults(target, faults, corpus)
        random.Random(seed).shuffle(faults)
        wanted = len(found) + count
        while faults and len(found) < wanted:
            fault = faults.pop()
            target.settings = {"PLANTED_FAULT": str(fault.number)}
            if fates := fates_of_failures(target, corpus):
                found.append(fates)
                names = " ".join(filter(None, fates))
                print(f"| {fault.place} | {fault.kind} | {len(fates)} | {names} |", flush=True)
    cases = [fate for fates in found for fate in fates]
    print(f"\n{sum('' in fates for fates in found)} of {len(found)} faults are reported, and "
          f"{cases.count('')} of their {len(cases)} cases.")


def main(build: Path, quick: bool) -> None:
    with tempfile.TemporaryDirectory() as folder:
        target = Target(build, Path(folder))
        target.ship()
        stops = measure_stops(target, range(101, 104 if quick else 111), 200 if quick else 4000)
        measure_build_check(target, range(1, 11 if quick else 101))
        measure_minimizing(target, stops)
    if not quick:
        with tempfile.TemporaryDirectory() as folder:
            measure_planted(build_planted("wringer-replay-records"), Path(folder), seed=3, count=1)
