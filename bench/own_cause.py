"""Tells how often a large failure reduces to its own cause: grown records, and real shaders."""

import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hlsl_reducer import GLSL_PASSES, Failure, find_failures, real_glsl
from oracle import SAMPLES
from reducer import NEWEST_PEER, check, measure

RECORDS = Path(__file__).resolve().parents[1] / "tests" / "findings"
REAL_FAILURES, QUICK_REAL_FAILURES = 10, 2
QUICK_STRIDE = 8


def grown_records(build: Path, stride: int) -> None:
    folders = (str(RECORDS / name) for name in ("glslang", "miscompiles", "spirv-tools"))
    command = [str(build / "bench-own_cause"), str(stride), *folders]
    rows = [line.split("\t") for line in subprocess.check_output(command, text=True).splitlines()]
    counts = Counter(row[1] for row in rows)
    print(
        f"{counts['own']} of {counts['own'] + counts['other']} grown records came back to their "
        f"own cause. {counts['not grown']} more could not be grown to three times their size.\n"
    )
    for row in rows:
        if row[1] == "other":
            print(f"- {row[0]}: `{row[5]}` became `{row[6]}`")


def describe(verdict: dict[str, Any]) -> str:
    """Its kind, culprit and message, without what depends on ids and values."""
    if verdict.get("verdict") != "finding":
        return "no finding"
    words = re.findall(r"[A-Za-z: ]+", verdict["reason"])
    detail = "" if verdict["kind"] == "miscompile" else max(words, key=len)
    return f"{verdict['kind']} in {verdict['culprit']} {detail}"


def keeps_cause(wringer: Path, failure: Failure, folder: Path) -> bool:
    """A real shader has no known cause, but both must fail alike here and on the newest tools."""
    reduced = folder / "reduced.case"
    command = [str(wringer), "reduce", str(failure.source), *failure.flags]
    measure([*command, "-o", str(reduced)], folder)
    own = describe(check(wringer, failure.source, *failure.flags))
    newest = ["--toolchain", str(NEWEST_PEER.parents[1])]
    remains = describe(check(wringer, failure.source, *failure.flags, *newest)) == own
    return describe(check(wringer, reduced)) == own and remains == (
        describe(check(wringer, reduced, *newest)) == own
    )


def real_shaders() -> Iterator[tuple[Path, list[str]]]:
    yield from real_glsl()
    for path in sorted(SAMPLES.rglob("*.spv")):
        for passes in (GLSL_PASSES, GLSL_PASSES.removeprefix("-O ")):
            yield path, ["--passes", passes]


def main(build: Path, quick: bool) -> None:
    grown_records(build, QUICK_STRIDE if quick else 1)
    if not NEWEST_PEER.is_file():
        raise SystemExit("For real shaders, run scripts/install-newest-toolchain.")
    wringer = build / "wringer"
    wanted = QUICK_REAL_FAILURES if quick else REAL_FAILURES
    failures = find_failures(wringer, real_shaders(), wanted)
    with tempfile.TemporaryDirectory() as name:
        lost = [each for each in failures if not keeps_cause(wringer, each, Path(name))]
    print(f"\n{len(failures) - len(lost)} of {len(failures)} real shaders kept their cause.")
    for each in lost:
        print(f"- {each.source.name}")
