"""Compares `wringer reduce` with cvise on HLSL that glslang fails on."""

import re
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path
from statistics import geometric_mean

from reducer import check, measure

FAILURES = 5
KINDS = ("crash", "invalid-output", "miscompile")
PEER_SECONDS, QUICK_PEER_SECONDS = 1800, 20
TIMED_OUT = 124


def count_tokens(path: Path) -> int:
    return len(re.findall(r"\w+|\S", path.read_text(encoding="utf-8")))


def find_failures(wringer: Path, folder: Path, wanted: int) -> list[tuple[Path, str]]:
    """The first generated compute shaders that fail, each with another key."""
    command = [str(wringer), "gen", "--format=hlsl", "--portable", "--seed=1", "--count=400"]
    subprocess.run([*command, "--out", str(folder)], check=True, capture_output=True)
    failures: dict[str, Path] = {}
    for path in sorted(folder.glob("*.hlsl")):
        verdict = check(wringer, path, "--passes=", "--stage=comp")
        if verdict.get("kind") in KINDS:
            key = f"{verdict['kind']} | {verdict['culprit']}"
            failures.setdefault(key if verdict["kind"] == "miscompile" else verdict["signature"], path)
        if len(failures) == wanted:
            break
    return [(path, key) for key, path in failures.items()]


def reduce_with_peer(
    wringer: Path, source: Path, key: str, folder: Path, limit: int
) -> tuple[int, float]:
    shader, script = folder / "shader.hlsl", folder / "test.sh"
    shutil.copy(source, shader)
    command = [str(wringer), "check", shader.name, "--passes=", "--stage=comp", "--json"]
    pattern = shlex.quote(key.replace('"', '\\"'))
    script.write_text(f"#!/bin/sh\n{shlex.join(command)} | grep -qF -- {pattern}\n", "utf-8")
    script.chmod(0o755)
    peer = ["cvise", "--not-c", "--n=1", "--tidy", "--skip-key-off", script.name, shader.name]
    # When it is stopped, it leaves its best result and its temporary files.
    limited = ["env", f"TMPDIR={folder}", "timeout", "--signal=INT", str(limit), *peer]
    _, seconds, _ = measure(limited, folder, TIMED_OUT)
    return count_tokens(shader), seconds


def reduce_in_process(wringer: Path, source: Path, folder: Path) -> tuple[int, float]:
    output = folder / "reduced.hlsl"
    command = [str(wringer), "reduce", str(source), "--passes=", "--stage=comp", "--jobs=1"]
    _, seconds, _ = measure([*command, "-o", str(output)], folder)
    return count_tokens(output), seconds


def main(build: Path, quick: bool) -> None:
    if not shutil.which("cvise"):
        raise SystemExit("cvise is not installed: run scripts/install-packages bench")
    wringer = build / "wringer"
    print("| Failure | Tokens | wringer: tokens | seconds | cvise: tokens | seconds | Speed-up |")
    print("|---|---:|---:|---:|---:|---:|---:|")
    ratios = []
    limit = QUICK_PEER_SECONDS if quick else PEER_SECONDS
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for source, key in find_failures(wringer, folder / "generated", 1 if quick else FAILURES):
            tokens, seconds = reduce_in_process(wringer, source, folder)
            peer_tokens, peer_seconds = reduce_with_peer(wringer, source, key, folder, limit)
            ratios.append(peer_seconds / seconds)
            cells = [key.split(" | ")[0], count_tokens(source), tokens, f"{seconds:.2f}"]
            cells += [peer_tokens, f"{peer_seconds:.0f}", f"{ratios[-1]:.0f}"]
            print("| " + " | ".join(map(str, cells)) + " |", flush=True)
    print(f"\nProcessor time, one job; cvise is stopped after {limit} s.")
    print(f"The mean speed-up is {geometric_mean(ratios):.0f}.")
