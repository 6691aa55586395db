"""Coverage of source/opt: wringer beside SPIRV-Tools' own optimiser fuzzers, for the same time.

Both sides fuzz at once, on a core each, against the same sanitized libraries, and neither reduces
what it finds. Each corpus is then run once more, and its edges are counted by function.
WRINGER_BENCH_SECONDS sets the time. The corpora and what they leave unreached stay in
BUILD/coverage.
"""

import os
import re
import shutil
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from coverage_counts import Function, count, describe_gaps

RECIPES = ("performance", "size", "legalization")
QUIET = ["-detect_leaks=0", "-entropic=0", "-timeout=25"]
# As in a campaign, where the worker that judges has the limits.
CAMPAIGN_FLAGS = ["-max_len=65536", "-len_control=0", "-timeout=0", "-rss_limit_mb=0"]


@dataclass
class Side:
    runs: int
    functions: list[Function]

    def edges(self) -> int:
        return sum(function.reached for function in self.functions)

    def row(self, name: str) -> str:
        reached = sum(function.reached > 0 for function in self.functions)
        share = f"{reached:,} of {len(self.functions):,}"
        return f"| {name} | {self.runs:,} | {self.edges():,} | {share} |"


def cache_value(build: Path, name: str) -> str:
    cache = (build / "CMakeCache.txt").read_text(encoding="utf-8")
    found = re.search(rf"^{name}:\w+=(.*)$", cache, re.M)
    return found[1] if found else ""


def build_upstream(build: Path, prefix: Path) -> Path:
    folder = build / "upstream-fuzzers" / prefix.name
    program = folder / "fuzzer"
    if program.exists():
        return program
    folder.mkdir(parents=True, exist_ok=True)
    source = prefix / "spirv-tools-source"
    sanitizers = ",".join(filter(None, [cache_value(build, "WRINGER_SANITIZERS"), "fuzzer"]))
    compiler = ["clang++", "-std=c++17", "-O1", "-gline-tables-only", "-fno-rtti"]
    objects = prefix / "spirv-tools-objects"
    headers = Path(cache_value(objects, "SPIRV-Headers_SOURCE_DIR"))
    includes = [source, source / "include", objects, headers / "include"]
    units = {name: f"spvtools_opt_{name}_fuzzer.cpp" for name in RECIPES}
    units |= {"common": "spvtools_opt_fuzzer_common.cpp", "random": "random_generator.cpp"}
    compiler += [f"-fsanitize={sanitizers}", "-fno-sanitize=vptr,function"]
    compiler += ["-DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION", *(f"-I{path}" for path in includes)]
    for name, file in units.items():
        rename = f"-DLLVMFuzzerTestOneInput=fuzz_{name}"
        arguments = [rename, "-c", str(source / "test/fuzzers" / file), "-o", f"{name}.o"]
        subprocess.run(compiler + arguments, cwd=folder, check=True)
    inputs = [str(Path(__file__).with_name("coverage_upstream.cpp")), *(f"{n}.o" for n in units)]
    inputs += [str(prefix / f"lib/libSPIRV-Tools{part}.a") for part in ("-opt", "")]
    subprocess.run([*compiler, *inputs, "-fuse-ld=lld", "-o", program], cwd=folder, check=True)
    return program


def run_target(arguments: list[str], folder: Path, **environment: str) -> str:
    result = subprocess.run(
        arguments, cwd=folder, env=os.environ | environment, capture_output=True, check=False
    )
    return result.stderr.decode(errors="replace")


def fuzz(command: list[str], folder: Path, seconds: float, **environment: str) -> int:
    """Returns the number of runs. A fuzzer that crashes starts again."""
    runs = 0
    deadline = time.monotonic() + seconds
    while (left := round(deadline - time.monotonic())) > 0:
        limits = [f"-max_total_time={left}", "-print_final_stats=1", "-print_funcs=0"]
        log = run_target([*command, *limits], folder, **environment)
        runs += sum(map(int, re.findall(r"number_of_executed_units: (\d+)", log)))
    return runs


def replay(program: Path, corpus: Path, **environment: str) -> set[int]:
    """The edges reached. A merge lists them, and goes on past an input that crashes."""
    with tempfile.TemporaryDirectory(dir=corpus.parent) as name:
        control = Path(name) / "control"
        (Path(name) / "merged").mkdir()
        flags = [*QUIET, "-merge=1", f"-merge_control_file={control}", "merged"]
        log = run_target([str(program), *flags, str(corpus)], Path(name), **environment)
        lines = control.read_text(encoding="utf-8").splitlines() if control.exists() else []
    reached = {int(edge) for line in lines if line.startswith("COV ") for edge in line.split()[2:]}
    if not reached:
        raise SystemExit(f"{program} reached nothing:\n{log[-2000:]}")
    return reached


def measure_upstream(program: Path, seeds: Path, folder: Path, seconds: float) -> Side:
    runs = 0
    for recipe in RECIPES:
        shutil.copytree(seeds, folder / recipe)
        runs += fuzz([str(program), *QUIET, recipe], folder, seconds / len(RECIPES), RECIPE=recipe)
    reached = {edge for name in RECIPES for edge in replay(program, folder / name, RECIPE=name)}
    return Side(runs, count(program, reached))


def measure_wringer(program: Path, folder: Path, seconds: float) -> Side:
    """The engine of a default campaign, with all targets. What it finds stays in the queue."""
    (folder / "corpus").mkdir(parents=True)
    campaign = {"WRINGER_CAMPAIGN": str(folder), "WRINGER_BOARD": str(folder / ".board-bench")}
    runs = fuzz([str(program), *QUIET, *CAMPAIGN_FLAGS, "corpus"], folder, seconds, **campaign)
    # Upstream keeps an input whose output is wrong, for it cannot tell. Ours go to the queue, so
    # they are replayed too. On neither side does one that crashes count.
    kept = folder / "kept"
    kept.mkdir()
    for path in [*folder.glob("corpus/*"), *folder.glob("queue/*.case")]:
        if "slow-" not in path.name:
            os.link(path, kept / path.name)
    (folder / "everything").write_text("*\n", encoding="utf-8")
    reached = replay(program, kept, WRINGER_SUPPRESSIONS=str(folder / "everything"))
    return Side(runs, count(program, reached))


def main(build: Path, quick: bool) -> None:
    if cache_value(build, "WRINGER_COVERAGE") != "ON":
        print("Skipped: it needs the toolchain with coverage (./dev bench --sanitize).")
        return
    seconds = float(os.environ.get("WRINGER_BENCH_SECONDS", 30 if quick else 1800))
    prefix = Path(cache_value(build, "CMAKE_PREFIX_PATH"))
    upstream = build_upstream(build, prefix)
    seeds = prefix / "spirv-tools-source/test/fuzzers/corpora/spv"
    folder = build / "coverage"
    shutil.rmtree(folder, ignore_errors=True)
    # Each side keeps one process busy. With a single core, they take turns.
    with ThreadPoolExecutor(min(len(os.sched_getaffinity(0)), 2)) as pool:
        first = pool.submit(measure_upstream, upstream, seeds, folder / "upstream", seconds)
        second = pool.submit(measure_wringer, build / "wringer-fuzz", folder / "wringer", seconds)
        theirs, ours = first.result(), second.result()
    for name, side in ("upstream", theirs), ("wringer", ours):
        (folder / f"unreached-{name}.md").write_text(describe_gaps(side.functions), "utf-8")
    print(f"| Fuzzer, {seconds:g} s | Runs | Edges in source/opt | Functions |\n|---|--:|--:|--:|")
    print(theirs.row("upstream's three, from their seeds"))
    print(ours.row("wringer's targets, from an empty corpus"))
    print(f"\nwringer reaches {ours.edges() / theirs.edges():.2f} times their edges.")
    print(f"What each leaves unreached is listed in {folder}.")
