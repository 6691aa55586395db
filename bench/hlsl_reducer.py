"""Compares `wringer reduce` with cvise on HLSL and GLSL that glslang or spirv-opt fails on."""

import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from reducer import check, measure

FAILURES, QUICK_FAILURES = 10, 2
KINDS = ("crash", "invalid-output", "miscompile")
PEER_SECONDS, QUICK_PEER_SECONDS = 90, 20
REAL_GLSL = Path(__file__).resolve().parents[2] / "shared" / "data" / "spirv-cross"
GLSL_PASSES = (
    "-O --loop-unroll-partial=2 --loop-peeling --loop-fission=1 --upgrade-memory-model "
    "--convert-relaxed-to-half --graphics-robust-access"
)


@dataclass
class Failure:
    source: Path
    flags: list[str]
    key: str


def count_tokens(path: Path) -> int:
    return len(re.findall(r"\w+|\S", path.read_text(encoding="utf-8")))


def generated_hlsl(wringer: Path, folder: Path) -> Iterator[tuple[Path, list[str]]]:
    command = [str(wringer), "gen", "--format=hlsl", "--portable", "--seed=1", "--count=400"]
    subprocess.run([*command, "--out", str(folder)], check=True, capture_output=True)
    return ((path, ["--passes=", "--stage=comp"]) for path in sorted(folder.glob("*.hlsl")))


def real_glsl() -> Iterator[tuple[Path, list[str]]]:
    """The largest first."""
    paths = [path for path in REAL_GLSL.glob("*") if path.read_bytes().startswith(b"#version")]
    paths.sort(key=lambda path: (-path.stat().st_size, path.name))
    return ((path, ["--passes", GLSL_PASSES]) for path in paths)


def find_failures(
    wringer: Path, shaders: Iterator[tuple[Path, list[str]]], wanted: int
) -> list[Failure]:
    """The first that fail, each with another signature."""
    failures: dict[str, Failure] = {}
    for path, flags in shaders:
        verdict = check(wringer, path, *flags)
        if verdict.get("kind") in KINDS:
            words = re.findall(r"[A-Za-z: ]+", verdict["reason"])
            detail = "" if verdict["kind"] == "miscompile" else max(words, key=len).strip()
            key = f"{verdict['kind']} in {verdict['culprit']}: .*{detail}"
            failures.setdefault(verdict["signature"], Failure(path, flags, key))
        if len(failures) == wanted:
            break
    return list(failures.values())


def reduce_with_peer(
    wringer: Path, failure: Failure, folder: Path, limit: int
) -> tuple[int, float, bool]:
    """The tokens left, the processor seconds, and whether it was stopped at the limit."""
    shader, script = folder / f"shader{failure.source.suffix}", folder / "test.sh"
    shutil.copyfile(failure.source, shader)
    command = shlex.join([str(wringer), "check", shader.name, "--prove-effort=0", *failure.flags])
    script.write_text(f"#!/bin/sh\n{command} | grep -q -- {shlex.quote(failure.key)}\n", "utf-8")
    script.chmod(0o755)
    peer = ["cvise", "--not-c", "--n=1", "--tidy", "--skip-key-off", script.name, shader.name]
    # When it is stopped, it leaves its best result and its temporary files.
    timeout = ["timeout", "--signal=INT", "--kill-after=10", str(limit)]
    limited = shlex.join(["env", f"TMPDIR={folder}", *timeout, *peer])
    output, seconds, _ = measure(["sh", "-c", f"{limited} > /dev/null; echo $?"], folder)
    return count_tokens(shader), seconds, int(output) != 0


def reduce_in_process(wringer: Path, failure: Failure, folder: Path) -> tuple[int, float]:
    output = folder / f"reduced{failure.source.suffix}"
    command = [str(wringer), "reduce", str(failure.source), *failure.flags, "--jobs=1"]
    _, seconds, _ = measure([*command, "--allow-undefined", "-o", str(output)], folder)
    return count_tokens(output), seconds


def compare(wringer: Path, failures: list[Failure], folder: Path, limit: int) -> None:
    print("| Failure | Tokens | wringer: tokens | seconds | cvise: tokens | seconds | Speed-up |")
    print("|---|---:|---:|---:|---:|---:|---:|")
    ratios = []
    for failure in failures:
        tokens, seconds = reduce_in_process(wringer, failure, folder)
        peer_tokens, peer_seconds, was_stopped = reduce_with_peer(wringer, failure, folder, limit)
        ratios.append(peer_seconds / seconds)
        cells = [failure.key.partition(":")[0], count_tokens(failure.source), tokens]
        cells += [f"{seconds:.2f}", peer_tokens, f"{peer_seconds:.0f}" + " (stopped)" * was_stopped]
        print("| " + " | ".join(map(str, [*cells, f"{ratios[-1]:.0f}"])) + " |", flush=True)
    if ratios:
        print(f"\nThe mean speed-up is {geometric_mean(ratios):.0f}.\n")


def main(build: Path, quick: bool) -> None:
    if not shutil.which("cvise"):
        raise SystemExit("cvise is not installed: run scripts/install-packages bench")
    wringer = build / "wringer"
    limit = QUICK_PEER_SECONDS if quick else PEER_SECONDS
    print(f"Processor time, one job. cvise is stopped after {limit} s by the clock.\n")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for shaders in (generated_hlsl(wringer, folder / "generated"), real_glsl()):
            failures = find_failures(wringer, shaders, QUICK_FAILURES if quick else FAILURES)
            compare(wringer, failures, folder, limit)
