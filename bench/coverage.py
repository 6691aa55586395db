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

from coverage_counts import Function, Identity, count, describe_gaps

RECIPES = ("performance", "size", "legalization")
QUIET = ["-detect_leaks=0", "-entropic=0", "-timeout=25"]
# As in a campaign, where the worker that judges has the limits.
CAMPAIGN_FLAGS = ["-max_len=65536", "-len_control=0", "-timeout=0", "-rss_limit_mb=0"]
# A campaign sets these, so both sides get them.
SANITIZER_OPTIONS = "malloc_context_size=0:quarantine_size_mb=16"
INITIALISER = re.compile(r"_GLOBAL__sub_I|__cxx_global")


@dataclass
class Side:
    runs: int
    functions: list[Function]

    def edges(self) -> int:
        return sum(function.reached for function in self.functions)

    def among(self, reachable: set[Identity]) -> list[Function]:
        return [function for function in self.functions if function.identity() in reachable]

    def row(self, name: str, reachable: set[Identity]) -> str:
        shares = [
            f"{sum(function.reached > 0 for function in functions):,} of {len(functions):,}"
            for functions in (self.functions, self.among(reachable))
        ]
        return f"| {name} | {self.runs:,} | {self.edges():,} | {' | '.join(shares)} |"


def cache_value(build: Path, name: str) -> str:
    cache = (build / "CMakeCache.txt").read_text(encoding="utf-8")
    found = re.search(rf"^{name}:\w+=(.*)$", cache, re.M)
    return found[1] if found else ""


def compiler_for(build: Path, prefix: Path) -> list[str]:
    source = prefix / "spirv-tools-source"
    objects = prefix / "spirv-tools-objects"
    headers = Path(cache_value(objects, "SPIRV-Headers_SOURCE_DIR"))
    includes = [source, source / "include", objects, headers / "include"]
    sanitizers = ",".join(filter(None, [cache_value(build, "WRINGER_SANITIZERS"), "fuzzer"]))
    compiler = ["clang++", "-std=c++17", "-O1", "-gline-tables-only", "-fno-rtti"]
    compiler += [f"-fsanitize={sanitizers}", "-fno-sanitize=vptr,function"]
    compiler += ["-DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION", *(f"-I{path}" for path in includes)]
    return compiler


def link(compiler: list[str], prefix: Path, program: Path, *inputs: str | Path) -> None:
    libraries = [prefix / f"lib/libSPIRV-Tools{part}.a" for part in ("-opt", "")]
    command = [*compiler, *inputs, *libraries, "-fuse-ld=lld", "-o", program]
    subprocess.run(command, cwd=program.parent, check=True)


def build_upstream(compiler: list[str], prefix: Path, folder: Path) -> Path:
    program = folder / "fuzzer"
    if program.exists():
        return program
    units = {name: f"spvtools_opt_{name}_fuzzer.cpp" for name in RECIPES}
    units |= {"common": "spvtools_opt_fuzzer_common.cpp", "random": "random_generator.cpp"}
    for name, file in units.items():
        source = prefix / "spirv-tools-source/test/fuzzers" / file
        arguments = [f"-DLLVMFuzzerTestOneInput=fuzz_{name}", "-c", str(source), "-o", f"{name}.o"]
        subprocess.run(compiler + arguments, cwd=folder, check=True)
    main_source = Path(__file__).with_name("coverage_upstream.cpp")
    link(compiler, prefix, program, main_source, *(f"{name}.o" for name in units))
    return program


def functions_behind_flags(compiler: list[str], prefix: Path, folder: Path) -> set[Identity]:
    """Those that the linker keeps in a program that only registers flags and runs the optimiser.

    Static initialisers are left out, for they run before any input.
    """
    program = folder / "flags"
    if not program.exists():
        source = Path(__file__).with_name("coverage_flags.cpp")
        link(compiler, prefix, program, source, "-Wl,--gc-sections")
    return {each.identity() for each in count(program, set()) if not INITIALISER.match(each.name)}


def run_target(arguments: list[str], folder: Path, **environment: str) -> str:
    variables = os.environ | {"ASAN_OPTIONS": SANITIZER_OPTIONS} | environment
    result = subprocess.run(arguments, cwd=folder, env=variables, capture_output=True, check=False)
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
    campaign |= {"WRINGER_TIMEOUT": "5"}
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
    compiler = compiler_for(build, prefix)
    programs = build / "upstream-fuzzers" / prefix.name
    programs.mkdir(parents=True, exist_ok=True)
    upstream = build_upstream(compiler, prefix, programs)
    reachable = functions_behind_flags(compiler, prefix, programs)
    seeds = prefix / "spirv-tools-source/test/fuzzers/corpora/spv"
    folder = build / "coverage"
    shutil.rmtree(folder, ignore_errors=True)
    # Each side keeps one process busy. With a single core, they take turns.
    with ThreadPoolExecutor(min(len(os.sched_getaffinity(0)), 2)) as pool:
        first = pool.submit(measure_upstream, upstream, seeds, folder / "upstream", seconds)
        second = pool.submit(measure_wringer, build / "wringer-fuzz", folder / "wringer", seconds)
        theirs, ours = first.result(), second.result()
    for name, side in ("upstream", theirs), ("wringer", ours):
        gaps = describe_gaps(side.among(reachable))
        (folder / f"unreached-{name}.md").write_text(gaps, "utf-8")
    print(f"| Fuzzer, {seconds:g} s | Runs | Edges in source/opt | Functions | Behind a flag |")
    print("|---|--:|--:|--:|--:|")
    print(theirs.row("upstream's three, from their seeds", reachable))
    print(ours.row("wringer's targets, from an empty corpus", reachable))
    print(f"\nwringer reaches {ours.edges() / theirs.edges():.2f} times their edges.")
    print(f"What each leaves unreached is listed in {folder}.")
