"""Coverage of source/opt: wringer beside SPIRV-Tools' own optimiser fuzzers, for the same time.

Each side fuzzes in one process against the same sanitized libraries. Its corpus is then run once
more, and its edges are counted by function. WRINGER_BENCH_SECONDS sets each side's time.
"""

import json
import os
import re
import shutil
import struct
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

RECIPES = ("performance", "size", "legalization")
SECTION = re.compile(r"\] (\S+) +\w+ +([0-9a-f]{16}) ([0-9a-f]+) ([0-9a-f]+) ")
OPTIMIZER = re.compile(r"/source/opt/\w+\.cpp:")
QUIET = ["-detect_leaks=0", "-entropic=0", "-timeout=25"]


@dataclass
class Coverage:
    """Edges reached, by function, in the .cpp files of source/opt."""

    edges: list[int]

    def row(self, name: str, runs: int) -> str:
        functions = sum(count > 0 for count in self.edges)
        return f"| {name} | {runs:,} | {self.total():,} | {functions:,} of {len(self.edges):,} |"

    def total(self) -> int:
        return sum(self.edges)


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


def read_edge_table(program: Path) -> list[tuple[int, bool]]:
    """Each instrumented edge's address, and whether it starts a function, in libFuzzer's order."""
    headers = subprocess.check_output(["readelf", "-SW", program], text=True)
    sections = {row[0]: [int(field, 16) for field in row[1:]] for row in SECTION.findall(headers)}
    image = program.read_bytes()
    start, offset, size = sections["__sancov_pcs"]
    table = list(struct.unpack_from(f"<{size // 8}Q", image, offset))
    # In a position-independent program the addresses are in the relocations.
    _, offset, length = sections[".rela.dyn"]
    for place, _, address in struct.iter_unpack("<QQq", image[offset:][:length]):
        if start <= place < start + size:
            table[(place - start) // 8] = address
    return [(address, bool(flags & 1)) for address, flags in zip(table[::2], table[1::2])]


def replay(program: Path, corpus: Path) -> set[int]:
    """The edges reached. A merge lists them, and goes on past an input that crashes."""
    with tempfile.TemporaryDirectory(dir=corpus.parent) as name:
        control = Path(name) / "control"
        (Path(name) / "merged").mkdir()
        flags = [*QUIET, "-merge=1", f"-merge_control_file={control}", "merged"]
        log = run_target([str(program), *flags, str(corpus)], Path(name), RECIPE=corpus.name)
        lines = control.read_text(encoding="utf-8").splitlines() if control.exists() else []
    reached = {int(edge) for line in lines if line.startswith("COV ") for edge in line.split()[2:]}
    if not reached:
        raise SystemExit(f"{program} reached nothing:\n{log[-2000:]}")
    return reached


def measure(program: Path, corpora: list[Path]) -> Coverage:
    """Symbolises only each function's start: -print_coverage does every edge, for minutes."""
    reached = {edge for corpus in corpora for edge in replay(program, corpus)}
    starts: list[int] = []
    counts: list[int] = []
    for index, (address, is_start) in enumerate(read_edge_table(program)):
        if is_start:
            starts.append(address)
            counts.append(0)
        counts[-1] += index in reached
    places = subprocess.check_output(
        ["llvm-symbolizer", "--no-inlines", "--functions=none", f"--obj={program}"],
        input="\n".join(map(hex, starts)),
        text=True,
    ).split("\n\n")
    return Coverage([count for count, place in zip(counts, places) if OPTIMIZER.search(place)])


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
        theirs = measure(upstream, [folder / recipe for recipe in RECIPES])
        our_runs = fuzz_wringer(build, folder / "campaign", seconds)
        ours = measure(build / "wringer-fuzz-optimizer", [folder / "campaign/corpus"])
    print(f"| Fuzzer, {seconds:g} s | Runs | Edges in source/opt | Functions |\n|---|--:|--:|--:|")
    print(theirs.row("upstream's three, from their seeds", their_runs))
    print(ours.row("wringer, from an empty corpus", our_runs))
    print(f"\nwringer reaches {ours.total() / theirs.total():.2f} times their edges.")
