"""How much SPIR-V the optimizer target judges in a processor second, and where the time goes.

All that the campaign's processes use counts, apart from triage and reports: generating, mutating,
judging, crashes, hangs, the engine and the corpus. The peers are the same campaign by the last
release, which is built from the project's history, and on the stock programs, which costs a process
for each call. perf samples each campaign, for the share of the time inside the linked tools.
"""

import ctypes
import json
import os
import re
import resource
import subprocess
import tempfile
from pathlib import Path

PR_SET_CHILD_SUBREAPER = 36
CHECKOUT = Path(__file__).resolve().parents[1]
RELEASE = "b5e80d7"
# wringer is C and allocates from arenas, so C++ and malloc are the tools', but for the engine.
IN_TOOLS = re.compile(r"libstdc\+\+|\[\.\] (?!.*fuzzer::)(.*::|spv|\w*(malloc|free)|unlink_chunk)")


def children_seconds() -> float:
    """Waits for orphans too, because an engine does not wait for its worker."""
    try:
        while True:
            os.wait()
    except ChildProcessError:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime


def share_in_tools(samples: Path) -> float:
    command = ["perf", "report", "-i", str(samples), "--comms", "wringer-fuzz", "--quiet"]
    command += ["--fields", "sample,dso,sym"]
    rows = [row for row in subprocess.check_output(command, text=True).splitlines() if row.strip()]
    inside = sum(int(row.split()[0]) for row in rows if IN_TOOLS.search(row))
    return inside / sum(int(row.split()[0]) for row in rows)


def measure(build: Path, name: str, runs: int, flags: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "known").write_text("*\n", encoding="utf-8")
        command = ["perf", "record", "--quiet", "--event", "cpu-clock", "--freq", "199"]
        command += ["--output", "perf.data"]
        command += [str(build / "wringer"), "fuzz", "--target", "optimizer", "--runs", str(runs)]
        command += ["--jobs", "1", "--seed", "1", "--suppressions", "known", "--out", "out"]
        command += ["--json", *flags]
        start = children_seconds()
        environment = {**os.environ, "WRINGER_PYTHON": "true"}
        run = subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True)
        seconds = children_seconds() - start - json.loads(run.stdout)["triage_seconds"]
        stats = json.loads(Path(folder, "out/stats.json").read_text(encoding="utf-8"))
        share = "" if flags else f"{share_in_tools(Path(folder, 'perf.data')):.0%}"
    judged = stats["runs"] - stats["outcomes"]["bad-input"]
    rate, median = judged / seconds, stats["median_words"]
    words: float = rate * median
    print(f"| {name} | {judged} | {median} | {rate:.0f} | {words:.0f} | {share} |", flush=True)
    return words


def build_release(build: Path) -> Path:
    """With the same toolchain as `build`, below which it is kept."""
    source = build / f"release-{RELEASE}"
    if not source.is_dir():
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=CHECKOUT)
        source.mkdir()
        subprocess.run(["tar", "x"], input=archive, cwd=source, check=True)
    flags = {"build-newest": ["--newest"], "build-sanitize": ["--sanitize"]}.get(build.name, [])
    subprocess.run([source / "dev", "build", *flags], stdout=subprocess.DEVNULL, check=True)
    return source / (build.name if flags else "build")


def main(build: Path, quick: bool) -> None:
    release = build_release(build)
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    print("| Tools | Cases judged | Median words | Cases a second | Words a second | In tools |")
    print("|---|--:|--:|--:|--:|--:|")
    runs = 5000 if quick else 30000
    linked = measure(build, "linked", runs, [])
    released = measure(release, f"linked, by release {RELEASE}", runs, [])
    stock = measure(build, "the programs in /usr", 200 if quick else 2000, ["--toolchain", "/usr"])
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)
    print(f"\nThe linked tools judge {linked / stock:.1f} times as many words as the programs,")
    print(f"and {linked / released:.2f} times as many as in the release.")
