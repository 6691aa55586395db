"""How often `check` is conclusive on real shaders, and how often it says ok of a wrong one.

The prover is off, except in the column that says otherwise.
"""

import ctypes
import json
import resource
import subprocess
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from oracle_changes import CHANGES, change
from throughput import PR_SET_CHILD_SUBREAPER, children_seconds

SHARED = Path(__file__).resolve().parents[2] / "shared"
SAMPLES = SHARED / "data/dxc-samples"
SUITES = ["spirv-cross", "spirv-cross-unreal", "naga"]
NO_PROVER = ["--prove-effort", "0"]
TIMED_SHADERS = 300

Verdicts = dict[str, dict[str, Any]]


def check_many(build: Path, *arguments: str | Path) -> Verdicts:
    """By file. Those that are no valid input are left out."""
    command: list[str | Path] = [build / "wringer", "check", *arguments, "--json"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode not in (0, 1, 2, 3):
        raise SystemExit(f"wringer check failed: {result.stderr}")
    files = json.loads(result.stdout)["files"]
    return {v["file"]: v for v in files if v["verdict"] in ("ok", "finding", "inconclusive")}


def show_rows(build: Path) -> None:
    command: list[str | Path] = [build / "wringer", "--version"]
    version = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    tools = "debian" if "2023.1" in version else "newest"
    lines = (SHARED / "verdicts/index.tsv").read_text(encoding="utf-8").splitlines()
    rows = [row for row in (line.split("\t") for line in lines) if row[:2] == ["oracle", tools]]
    wrong = []
    for _, _, arguments, statuses, why in rows:
        command = [build / "wringer", *arguments.split(), *NO_PROVER]
        result = subprocess.run(command, cwd=SHARED / "verdicts", capture_output=True, check=False)
        if str(result.returncode) not in statuses.split():
            wrong.append(f"- `{arguments}` gives {result.returncode}, not {statuses}: {why}")
    print(f"{len(rows) - len(wrong)} of the {len(rows)} samples for these tools get their status.")
    print(*wrong, "", sep="\n")


def files_by_flags(suite: str, step: int) -> dict[str, list[Path]]:
    if suite == SAMPLES.name:
        return {"": sorted(SAMPLES.rglob("*.spv"))[::step]}
    groups = defaultdict(list)
    manifest = SHARED / "data" / suite / "manifest.tsv"
    for line in manifest.read_text(encoding="utf-8").splitlines()[::step]:
        name, flags = line.split("\t")
        groups[flags].append(manifest.parent / name)
    return groups


def check_suite(build: Path, groups: dict[str, list[Path]], options: list[str]) -> Verdicts:
    verdicts: Verdicts = {}
    for flags, files in groups.items():
        if files:
            verdicts |= check_many(build, "--each", *files, *flags.split(), *options)
    return verdicts


def share(part: int, whole: int) -> str:
    return f"{part} ({part / max(whole, 1):.1%})"


def show_conclusiveness(build: Path, step: int) -> None:
    print("| Under `-O` | Valid | Conclusive | With the prover | Findings |\n|---|--:|--:|--:|--:|")
    others: Verdicts = {}
    for suite in [SAMPLES.name, *SUITES]:
        groups = files_by_flags(suite, step)
        verdicts = check_suite(build, groups, NO_PROVER)
        doubted = {name for name, v in verdicts.items() if v["verdict"] == "inconclusive"}
        again = {flags: [f for f in files if str(f) in doubted] for flags, files in groups.items()}
        verdicts |= check_suite(build, again, [])
        total, counts = len(verdicts), Counter(v["verdict"] for v in verdicts.values())
        print(
            f"| {suite} | {total} | {share(total - len(doubted), total)} "
            f"| {share(total - counts['inconclusive'], total)} | {counts['finding']} |",
            flush=True,
        )
        others |= {name: v for name, v in verdicts.items() if v["verdict"] != "ok"}
    print()
    for name, verdict in others.items():
        print(f"- {Path(name).relative_to(SHARED)}: {verdict['verdict']}: {verdict['reason']}")


def optimize(module: Path) -> bytes:
    command: list[str | Path] = ["spirv-opt", "-O", module, "-o", "-"]
    return subprocess.run(command, capture_output=True, check=False).stdout


def check_changes(
    build: Path, outputs: dict[Path, bytes], kind: str, options: list[str]
) -> Verdicts:
    """The verdicts on the changed modules that are valid, each with the `place` of its change."""
    places, sources = {}, {}
    with tempfile.TemporaryDirectory() as folder:
        before, after = Path(folder, "before"), Path(folder, "after")
        before.mkdir()
        after.mkdir()
        for module, output in outputs.items():
            name = f"{module.parent.name}.{module.name}"
            if changed := change(output, kind, name):
                (before / name).write_bytes(module.read_bytes())
                (after / name).write_bytes(changed[0])
                places[name], sources[name] = changed[1], str(module)
        verdicts = check_many(build, before, after, *options) if places else {}
    return {
        sources[Path(path).name]: {**verdict, "place": places[Path(path).name]}
        for path, verdict in verdicts.items()
        if verdict["kind"] != "invalid-output"
    }


def show_changes(build: Path, modules: list[Path]) -> None:
    """Optimised code is live, but a change may still leave its meaning as it was."""
    print("\n| One change after `-O` | Count | Finding | Inconclusive | Ok | Ok, and proved |")
    print("|---|--:|--:|--:|--:|--:|")
    outputs = {module: output for module in modules if (output := optimize(module))}
    missed, total = [], 0
    for kind in CHANGES:
        verdicts = check_changes(build, outputs, kind, NO_PROVER)
        counts = Counter(v["verdict"] for v in verdicts.values())
        oks = {Path(n): outputs[Path(n)] for n, v in verdicts.items() if v["verdict"] == "ok"}
        again = check_changes(build, oks, kind, [])
        unproved = {name: v for name, v in again.items() if v.get("assurance") != "proved"}
        cells = [share(counts[name], len(verdicts)) for name in ("finding", "inconclusive", "ok")]
        cells.append(str(len(again) - len(unproved)))
        print(f"| {kind} | {len(verdicts)} | {' | '.join(cells)} |", flush=True)
        for name, verdict in unproved.items():
            place = f"{Path(name).relative_to(SAMPLES)}: {kind} at {verdict['place']}"
            missed.append(f"- {place}; with the prover: {verdict['verdict']}")
        total += len(verdicts) if kind != "replaced output" else 0
    print(f"\nOf {total} lesser changes, {share(len(missed), total)} are ok and not proved so:\n")
    print(*missed, sep="\n")


def show_time(build: Path, modules: list[Path]) -> None:
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    start, used = time.monotonic(), children_seconds()
    check_many(build, "--each", *modules, "--jobs", "2", *NO_PROVER)
    seconds, used = time.monotonic() - start, children_seconds() - used
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)
    size = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10
    print(
        f"{len(modules)} DXC samples under `-O` take {seconds:.1f} s with two jobs "
        f"({used:.1f} processor seconds), and at most {size} MiB in a process.\n"
    )


def main(build: Path, quick: bool) -> None:
    step = 8 if quick else 1
    modules = sorted(SAMPLES.rglob("*.spv"))
    if not modules:
        print(f"Skipped: {SAMPLES} is absent.")
        return
    show_time(build, modules[:TIMED_SHADERS:step])
    show_rows(build)
    show_conclusiveness(build, step)
    show_changes(build, modules[::step])
