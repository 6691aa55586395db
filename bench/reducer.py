"""Compares `wringer reduce` with spirv-reduce on size, processor time and test runs."""

import csv
import json
import os
import random
import re
import shlex
import shutil
import struct
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean
from typing import Any

SHARED_CASES = Path(__file__).resolve().parents[2] / "shared" / "reduce-cases"
USER_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
CACHE = Path(os.environ.get("WRINGER_CACHE") or USER_CACHE / "wringer")
NEWEST_PEER = CACHE / "newest/bin/spirv-reduce"
TARGET_ENV = "vulkan1.1"
NO_RULE = "--allow-undefined"
GENERATED_FAILURES = 12
MOST_SEEDS = 2000
FAILURES_PER_KIND = 5
FAILURES_PER_PASS = 2


@dataclass
class Failure:
    name: str
    module: Path
    passes: list[str]
    verdict: dict[str, Any]


@dataclass
class Outcome:
    instructions: int
    seconds: float
    peak_mib: float
    runs: int = 0


def count_instructions(module: Path) -> int:
    data = module.read_bytes()
    count, position = 0, 20
    while position < len(data):
        position += 4 * struct.unpack_from("<H", data, position + 2)[0]
        count += 1
    return count


def measure(command: list[str], folder: Path, fine_status: int = 0) -> tuple[str, float, float]:
    """The output, and the processor seconds and peak MiB of the command and its descendants."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode not in (0, fine_status):
            raise SystemExit(f"{shlex.join(command)} failed: {errors.read()[-500:]}")
        return output.read(), usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def check(wringer: Path, path: Path, *flags: str) -> dict[str, Any]:
    command = [str(wringer), "check", str(path), "--json", "--timeout=2", "--prove-effort=0"]
    command += flags
    verdict: dict[str, Any] = json.loads(subprocess.run(command, capture_output=True).stdout)
    return verdict


def as_failure(wringer: Path, module: Path, passes: list[str]) -> Failure | None:
    verdict = check(wringer, module, "--passes", " ".join(passes), "--target-env", TARGET_ENV)
    if verdict.get("kind") not in ("crash", "invalid-output", "miscompile"):
        return None
    return Failure(module.stem, module, passes, verdict)


def shared_failures(wringer: Path) -> list[Failure]:
    index = SHARED_CASES / "index.tsv"
    if not index.is_file():
        print(f"{SHARED_CASES} is absent, so only generated failures are used.\n")
        return []
    rows = csv.DictReader(index.read_text(encoding="utf-8").splitlines(), delimiter="\t")
    found = (as_failure(wringer, SHARED_CASES / row["file"], row["passes"].split()) for row in rows)
    return [failure for failure in found if failure]


def generated_failures(wringer: Path, folder: Path, wanted: int) -> list[Failure]:
    """The failures of the first seeds, with a limit on those of one pass and of one kind."""
    failures: list[Failure] = []
    for seed in range(MOST_SEEDS):
        line = measure([str(wringer.with_name("bench-reducer")), str(folder), str(seed)], folder)[0]
        path, _, passes = line.strip().partition("\t")
        failure = as_failure(wringer, Path(path), passes.split()) if path else None
        if failure and all(
            sum(other.verdict[field] == failure.verdict[field] for other in failures) < limit
            for field, limit in (("culprit", FAILURES_PER_PASS), ("kind", FAILURES_PER_KIND))
        ):
            failures.append(failure)
        if len(failures) == wanted:
            break
    return failures


def script_body(wringer: Path, failure: Failure) -> str:
    """The cheapest test for the failure: the stock tools where they can tell."""
    # A pass after the guilty one could hide the failure.
    optimize = shlex.join(["spirv-opt", f"--target-env={TARGET_ENV}", *failure.verdict["passes"]])
    if failure.verdict["kind"] == "crash":
        return f'timeout 5 {optimize} "$1" -o /dev/null 2>/dev/null\ntest $? -gt 128'
    if failure.verdict["kind"] == "invalid-output":
        words = max(re.findall(r"[A-Za-z ]+", failure.verdict["reason"]), key=len).strip()
        return (
            f'timeout 5 {optimize} "$1" -o - 2>/dev/null |'
            f" spirv-val --target-env {TARGET_ENV} - 2>&1 | grep -qF {shlex.quote(words)}"
        )
    judge = [str(wringer), "check", "--target-env", TARGET_ENV, "--prove-effort=0"]
    judge += ["--passes", " ".join(failure.passes)]
    for resource in failure.verdict["witness"]["input"]:
        if resource.startswith("buffer "):
            judge += ["--buffer", resource.split()[1]]
    finding = f"miscompile in {failure.verdict['culprit']}:"
    return f'{shlex.join(judge)} "$1" 2>/dev/null | grep -qF {shlex.quote(finding)}'


def reduce_by_script(reducer: list[str], wringer: Path, failure: Failure, folder: Path) -> Outcome:
    script, tally = folder / "test.sh", folder / "runs"
    tally.write_text("")
    script.write_text(
        f"#!/bin/sh\necho >> {shlex.quote(str(tally))}\n{script_body(wringer, failure)}\n"
    )
    script.chmod(0o700)
    command = [*reducer, str(failure.module), "-o", "out.spv", "--", str(script)]
    _, seconds, peak = measure(command, folder)
    return Outcome(count_instructions(folder / "out.spv"), seconds, peak, tally.stat().st_size)


def reduce_in_process(wringer: Path, failure: Failure, folder: Path, *rule: str) -> Outcome:
    command = [str(wringer), "reduce", str(failure.module), "-o", "out.case", "--jobs=1", "--json"]
    flags = ["--target-env", TARGET_ENV, "--passes", " ".join(failure.passes), *rule]
    output, seconds, peak = measure(command + flags, folder)
    again = check(wringer, folder / "out.case")
    if any(again.get(field) != failure.verdict[field] for field in ("kind", "culprit")):
        raise SystemExit(f"{failure.name}: the reduced case shows another bug")
    return Outcome(json.loads(output)["size"], seconds, peak)


def compare(wringer: Path, peer: str, failures: list[Failure], folder: Path) -> None:
    """The peer has no rule on undefined values, so ours is on only for a cell's last figure."""
    print("| Failure | Instructions | Left: peer, ours, by script, defined | Seconds | Runs |")
    print("|---|---|---|---|---|")
    ratios: list[tuple[float, ...]] = []
    for failure in failures:
        try:
            theirs = reduce_by_script([peer], wringer, failure, folder)
        except SystemExit:
            print(f"| {failure.name} is left out: the peer itself fails on it | | | | |")
            continue
        scripted = reduce_by_script([str(wringer), "reduce", NO_RULE], wringer, failure, folder)
        ours = [
            reduce_in_process(wringer, failure, folder, NO_RULE),
            scripted,
            reduce_in_process(wringer, failure, folder),
        ]
        print(
            f"| {failure.name}: {failure.verdict['kind']} in {failure.verdict['culprit']}"
            f" | {count_instructions(failure.module)}"
            f" | {', '.join(str(each.instructions) for each in (theirs, *ours))}"
            f" | {', '.join(f'{each.seconds:.2f}' for each in (theirs, *ours))}"
            f" | {theirs.runs}, {scripted.runs} |",
            flush=True,
        )
        sizes = (each.instructions / theirs.instructions for each in ours)
        speeds = (theirs.seconds / each.seconds for each in ours)
        ratios.append((*sizes, *speeds, scripted.runs / theirs.runs))
    means = [geometric_mean(column) for column in zip(*ratios)]
    print(
        "| Geometric mean, against the peer | | 1, {:.2f}, {:.2f}, {:.2f}"
        " | speed 1, {:.1f}, {:.1f}, {:.1f} | 1, {:.2f} |".format(*means)
    )


def padded_shader(function_count: int, seed: int) -> str:
    """Many functions of branching arithmetic; one has two loops that crash partial unrolling."""
    draw = random.Random(seed)
    lines = [
        "#version 450",
        "#extension GL_EXT_control_flow_attributes : require",
        "layout(binding = 0) buffer Data { uint words[]; };",
    ]
    culprit = draw.randrange(function_count)
    for index in range(function_count):
        lines.append(f"uint f{index}(uint a) {{ uint b = words[{draw.randrange(8)}];")
        for _ in range(4):
            operator, number = draw.choice("+-*^|"), draw.randrange(2, 64)
            lines.append(f"if (a > b) a = (a {operator} b) + {number}u; else b ^= a * {number}u;")
        if index == culprit:
            lines.append("[[unroll]] for (int i = 0; i < 3; i++) a += b;")
            lines.append("[[unroll]] for (int i = 4; i > 0; i--) a += b;")
        lines.append("return a ^ b; }")
    calls = (f"words[{index % 8}] += f{index}(words[8]);" for index in range(function_count))
    return "\n".join([*lines, "void main() {", *calls, "}"])


def scale(wringer: Path, folder: Path, seeds: int) -> None:
    print("\n| Instructions | Left | Seconds | Peak MiB |\n|---|---|---|---|")
    source, module = folder / "padded.comp", folder / "padded.spv"
    for function_count in (18, 190):
        outcomes = []
        for seed in range(seeds):
            source.write_text(padded_shader(function_count, seed))
            compiler = ["glslangValidator", "--target-env", TARGET_ENV]
            measure([*compiler, "-o", module.name, source.name], folder)
            failure = as_failure(wringer, module, ["--ssa-rewrite", "--loop-unroll-partial=2"])
            if not failure:
                print("| These tools do not fail on the padded shader. | | | |")
                return
            outcomes.append(reduce_in_process(wringer, failure, folder))
        print(
            f"| {count_instructions(module)} | {max(each.instructions for each in outcomes)}"
            f" | {geometric_mean(each.seconds for each in outcomes):.2f}"
            f" | {max(each.peak_mib for each in outcomes):.0f} |"
        )


def main(build: Path, quick: bool) -> None:
    wringer = build / "wringer"
    peer = shutil.which(str(NEWEST_PEER)) or shutil.which("spirv-reduce")
    if not peer:
        raise SystemExit("spirv-reduce is not installed: run scripts/install-packages build")
    if peer != str(NEWEST_PEER):
        print("For the newest spirv-reduce as the peer, run scripts/install-newest-toolchain.\n")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        version = subprocess.check_output([peer, "--version"], stderr=subprocess.STDOUT, text=True)
        print(f"Peer: spirv-reduce, {version.strip()}\n")
        failures = shared_failures(wringer)[: 2 if quick else None]
        failures += generated_failures(wringer, folder, 1 if quick else GENERATED_FAILURES)
        compare(wringer, peer, failures, folder)
        scale(wringer, folder, 1 if quick else 3)
