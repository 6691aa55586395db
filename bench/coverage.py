"""Coverage of source/opt: wringer beside SPIRV-Tools' own optimiser fuzzers, for the same time.

Each side fuzzes in one process against the same sanitized libraries. Its corpus is then run once
more, and libFuzzer counts the edges of each function. WRINGER_BENCH_SECONDS sets each side's time.
"""

import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

RECIPES = ("performance", "size", "legalization")
FUNCTION = re.compile(r"^(?:UN)?COVERED_FUNC: hits: \d+ edges: (\d+)/(\d+) (.*) (\S+):\d+$", re.M)
QUIET = ["-detect_leaks=0", "-entropic=0", "-timeout=25"]


@dataclass
class Coverage:
    """Edges reached, by function, in source/opt."""

    edges: dict[tuple[str, str], int]

    def row(self, name: str, runs: int) -> str:
        functions = sum(count > 0 for count in self.edges.values())
        return f"| {name} | {runs:,} | {self.total():,} | {functions:,} of {len(self.edges):,} |"

    def total(self) -> int:
        return sum(self.edges.values())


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
    includes = [source, source / "include", prefix / "spirv-tools-objects"]
    includes.append(Path(cache_value(prefix / "spirv-tools-objects", "SPIRV-Headers_SOURCE_DIR")) / "include")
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


def fuzz_upstream(program: Path, seeds: Path, folder: Path, seconds: float) -> int:
    """Returns the number of runs. A fuzzer that crashes starts again."""
    runs = 0
    for recipe in RECIPES:
        shutil.copytree(seeds, folder / recipe)
        deadline = time.monotonic() + seconds / len(RECIPES)
        while (left := round(deadline - time.monotonic())) > 0:
            limits = [f"-max_total_time={left}", "-print_final_stats=1"]
            log = run_target([str(program), *QUIET, *limits, recipe], folder, RECIPE=recipe)
            runs += sum(map(int, re.findall(r"number_of_executed_units: (\d+)", log)))
    return runs


def fuzz_wringer(build: Path, folder: Path, seconds: float) -> int:
    flags = ["--target", "optimizer", "--jobs", "1", "--time", str(seconds), "--json"]
    result = subprocess.run(
        [build / "wringer", "fuzz", *flags, "--out", folder], capture_output=True, check=False
    )
    if result.returncode not in (0, 1):
        raise SystemExit(f"wringer fuzz failed:\n{result.stderr.decode(errors='replace')}")
    return int(json.loads(result.stdout)["runs"])


def measure(program: Path, corpora: list[Path], folder: Path) -> Coverage:
    """An input that crashes the replay is left out, with what it would have covered."""
    flags = [*QUIET, "-runs=0", "-print_coverage=1", "-exact_artifact_path=failed"]
    failed = folder / "failed"
    while True:
        failed.unlink(missing_ok=True)
        log = run_target([str(program), *flags, *map(str, corpora)], folder)
        if not failed.exists():
            break
        contents = failed.read_bytes()
        guilty = [f for corpus in corpora for f in corpus.iterdir() if f.read_bytes() == contents]
        if not guilty:
            raise SystemExit(f"{program} fails outside its corpus:\n{log[-2000:]}")
        for file in guilty:
            file.unlink()
    edges: dict[tuple[str, str], int] = {}
    for reached, _, name, path in FUNCTION.findall(log):
        if "/source/opt/" in path:
            edges[name, path] = edges.get((name, path), 0) + int(reached)
    if not edges:
        raise SystemExit(f"{program} printed no coverage:\n{log[-2000:]}")
    return Coverage(edges)


def main(build: Path, quick: bool) -> None:
    if cache_value(build, "WRINGER_COVERAGE") != "ON":
        print("Skipped: it needs the toolchain with coverage (./dev bench --sanitize).")
        return
    seconds = float(os.environ.get("WRINGER_BENCH_SECONDS", 30 if quick else 1800))
    prefix = Path(cache_value(build, "CMAKE_PREFIX_PATH"))
    upstream = build_upstream(build, prefix)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        seeds = prefix / "spirv-tools-source/test/fuzzers/corpora/spv"
        their_runs = fuzz_upstream(upstream, seeds, folder, seconds)
        theirs = measure(upstream, [folder / recipe for recipe in RECIPES], folder)
        our_runs = fuzz_wringer(build, folder / "campaign", seconds)
        ours = measure(build / "wringer-fuzz-optimizer", [folder / "campaign/corpus"], folder)
    print(f"| Fuzzer, {seconds:g} s | Runs | Edges in source/opt | Functions |\n|---|--:|--:|--:|")
    print(theirs.row("upstream's three, from their seeds", their_runs))
    print(ours.row("wringer, from an empty corpus", our_runs))
    print(f"\nwringer reaches {ours.total() / theirs.total():.2f} times their edges.")
