"""The interpreter's speed, and its cost for a fuzz case beside one optimiser pass."""

import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

SHADERS = Path(__file__).resolve().parent / "shaders"


class Timing(NamedTuple):
    words: float
    steps: float
    load: float
    run: float
    optimize: float


def measure(build: Path, seconds: float, files: list[Path]) -> list[Timing]:
    output = subprocess.check_output([build / "bench-interpreter", str(seconds), *files], text=True)
    return [Timing(*map(float, line.split())) for line in output.splitlines()]


def print_loops(build: Path, quick: bool) -> None:
    files = sorted(SHADERS.glob("*.comp"))
    print("| Loop | Million instructions a second |\n|---|---|")
    for file, timing in zip(files, measure(build, 0.1 if quick else 1.0, files)):
        if not timing.steps:
            raise SystemExit(f"{file} did not run to its end")
        print(f"| {file.stem} | {timing.steps / timing.run / 1e6:.0f} |")


def print_cases(build: Path, quick: bool) -> None:
    with tempfile.TemporaryDirectory() as folder:
        flags = ["--seed", "1", "--count", "20" if quick else "100", "--format", "spv"]
        subprocess.run(
            [build / "wringer", "gen", *flags, "--out", folder], check=True, capture_output=True
        )
        timings = measure(build, 0.005, sorted(Path(folder).glob("*.spv")))
    ended = [timing for timing in timings if timing.steps]
    median = Timing(*[statistics.median(column) for column in zip(*ended)])
    ratio = statistics.median((2 * each.load + 6 * each.run) / each.optimize for each in ended)
    print("\n| Generated modules | Words | Load | Run | One pass | 2 loads and 6 runs, in passes |")
    print("|---|---|---|---|---|---|")
    times = " | ".join(f"{time * 1e6:.0f} µs" for time in median[2:])
    print(f"| median of {len(ended)} | {median.words:.0f} | {times} | {ratio:.2f} |")


def main(build: Path, quick: bool) -> None:
    print_loops(build, quick)
    print_cases(build, quick)
