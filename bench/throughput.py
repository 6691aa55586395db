"""How many of a campaign's own cases the optimizer target judges in a processor second.

All that the campaign's processes use counts, apart from triage and reports: generating, mutating,
judging, crashes, hangs, the engine and the corpus. The peer is the same campaign on the stock
programs, which costs a process for each call.
"""

import ctypes
import json
import os
import resource
import subprocess
import tempfile
from pathlib import Path

PR_SET_CHILD_SUBREAPER = 36


def children_seconds() -> float:
    """Waits for orphans too, because an engine does not wait for its worker."""
    try:
        while True:
            os.wait()
    except ChildProcessError:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime


def measure(build: Path, name: str, runs: int, flags: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "known").write_text("*\n", encoding="utf-8")
        command = [str(build / "wringer"), "fuzz", "--target", "optimizer", "--runs", str(runs)]
        command += ["--jobs", "1", "--seed", "1", "--suppressions", "known", "--out", "out"]
        command += ["--json", *flags]
        start = children_seconds()
        environment = {**os.environ, "WRINGER_PYTHON": "true"}
        run = subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True)
        seconds = children_seconds() - start - json.loads(run.stdout)["triage_seconds"]
        stats = json.loads(Path(folder, "out/stats.json").read_text(encoding="utf-8"))
    judged = stats["runs"] - stats["outcomes"]["bad-input"]
    rate: float = judged / seconds
    median = stats["median_words"]
    print(f"| {name} | {judged} | {median} | {seconds:.1f} | {rate:.0f} |", flush=True)
    return rate


def main(build: Path, quick: bool) -> None:
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    print("| Tools | Cases judged | Median words | Processor seconds | Cases a second |")
    print("|---|--:|--:|--:|--:|")
    linked = measure(build, "linked", 5000 if quick else 50000, [])
    stock = measure(build, "the programs in /usr", 200 if quick else 2000, ["--toolchain", "/usr"])
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)
    print(f"\nThe linked tools judge {linked / stock:.1f} times as many.")
