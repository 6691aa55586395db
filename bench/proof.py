"""How much the prover proves, what it finds that sampling cannot, and whether it is sound."""

import json
import random
import re
import resource
import statistics
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

SHARED = Path(__file__).resolve().parents[2] / "shared"
SAMPLES = SHARED / "data/dxc-samples"
CAMPAIGN_SECONDS = 90

SHADER = """#version 450
layout(local_size_x = {size}) in;
layout(binding = 0) buffer I {{ uint a[]; }};
layout(binding = 1) buffer O {{ {type} o[]; }};
layout(binding = 2) buffer F {{ float x[]; }};
void main() {{
  uint i = gl_GlobalInvocationID.x, h = a[i];
  {hash}
  {store}
}}
"""
HASHES = [
    "h *= {odd}u; h ^= h >> 15;",
    "h ^= h >> 16; h *= {odd}u; h ^= h >> 13; h *= 0xc2b2ae35u; h ^= h >> 16;",
    "h ^= h << 13; h ^= h >> 17; h ^= h << 5; h += {odd}u;",
    "h = h * 747796405u + {odd}u; h = ((h >> ((h >> 28) + 4u)) ^ h) * 277803737u; h ^= h >> 22;",
    "for (uint k = 1u; k < 4u; k++) h = (h ^ a[i + k]) * 16777619u;",
]
# The type of the result, the right store, and one that is wrong where the hash is `rare`.
WITH_BRANCH = [
    ("uint", "o[i] = a[i];", "o[i] = a[i]; if (h == {rare}u) o[i] += 1u;"),
    ("float", "o[i] = x[i];", "if (h == {rare}u) o[i] = x[i] * 2.0; else o[i] = x[i];"),
]
WITHOUT_BRANCH = [
    ("uint", "o[i] = h;", "uint d = h ^ {rare}u; o[i] = h + (((d - 1u) & ~d) >> 31);"),
    ("float", "o[i] = x[i] * 3.0;", "o[i] = x[i] * 3.0 + float(h == {rare}u);"),
]


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, check=False)


def check(build: Path, *arguments: str | Path) -> dict[str, Any]:
    start = processor_seconds()
    result = run(build / "wringer", "check", *arguments, "--json")
    verdict: dict[str, Any] = {"verdict": "refused", "reason": "the validator refuses it"}
    if result.returncode != 2:
        verdict = json.loads(result.stdout)
    return verdict | {"seconds": processor_seconds() - start}


def real_shaders(build: Path, label: str, files: list[Path]) -> list[str]:
    """Returns the reasons of those that are not proved."""
    verdicts = [check(build, file, "--passes", "-O") for file in files]
    counts = Counter(verdict.get("assurance") for verdict in verdicts)
    seconds = [verdict["seconds"] for verdict in verdicts]
    shares = ", ".join(
        f"{counts[name]} {name} ({counts[name] / len(files):.1%})" for name in ("proved", "bounded")
    )
    print(f"| {len(files)} {label} under `-O` | {shares} |")
    print(f"| seconds for one | median {statistics.median(seconds):.3f}, most {max(seconds):.2f} |")
    return [
        f"{label}, {verdict.get('assurance', verdict['verdict'])}: "
        + re.sub(r"\d+", "N", verdict["reason"].split("because ")[-1])[:120]
        for verdict in verdicts
        if verdict.get("assurance") != "proved"
    ]


def hidden_differences(build: Path, folder: Path, stores: list[tuple[str, str, str]]) -> str:
    choices = random.Random(1)
    found = missed_by_sampling = 0
    before, after = folder / "before.comp", folder / "after.comp"
    for index in range(20):
        kind, right, wrong = stores[index % 2]
        numbers = {"odd": choices.getrandbits(32) | 1, "rare": choices.getrandbits(32)}
        parts = {"size": 1 if index < 10 else 8, "type": kind}
        hashing = HASHES[index % len(HASHES)].format(**numbers)
        before.write_text(SHADER.format(**parts, hash=hashing, store=right))
        after.write_text(SHADER.format(**parts, hash=hashing, store=wrong.format(**numbers)))
        found += check(build, before, after)["verdict"] == "finding"
        sampled = check(build, before, after, "--prove-effort", "0")
        missed_by_sampling += sampled["verdict"] != "finding"
    return f"{found} of 20 found; sampling alone misses {missed_by_sampling}"


def soundness(build: Path, count: int, files: list[Path]) -> None:
    suite = run(build / "wringer-tests", "core/refinement/proof/soundness", "_is_proved")
    if suite.returncode:
        raise SystemExit(suite.stdout + suite.stderr)
    pairs = sum(int(number) for number in re.findall(r"(\d+) wrong pairs", suite.stdout))
    print(f"| wrong pairs from records and known bugs | {pairs}: 0 proved |", flush=True)
    subprocess.run([build / "bench-proof", str(count), *files], check=True)


def campaign(build: Path, folder: Path, *flags: str) -> dict[str, bool]:
    """For each finding, whether sampling alone passes its reduced case."""
    limits = ["--time", str(CAMPAIGN_SECONDS), "--jobs", "1", "--target", "optimizer"]
    run(build / "wringer", "fuzz", "--out", folder, *limits, *flags)
    return {
        case.parent.name: check(build, case, "--prove-effort", "0")["verdict"] != "finding"
        for case in sorted(folder.glob("findings/*/reduced.case"))
    }


def campaigns(build: Path, folder: Path) -> list[str]:
    proving = campaign(build, folder / "with")
    sampling = campaign(build, folder / "without", "--prove-effort", "0")
    only = [name for name, needs_solver in proving.items() if needs_solver]
    print(
        f"| findings of a {CAMPAIGN_SECONDS}-second campaign on one core | {len(proving)}, of which"
        f" {len(only)} need the solver; {len(sampling)} without the prover |"
    )
    return [f"only the solver finds {name}" for name in only]


def main(build: Path, quick: bool) -> None:
    modules = sorted(SAMPLES.rglob("*.spv"))
    sources = sorted(
        file for stage in ("comp", "frag") for file in SHARED.glob(f"data/spirv-cross/*.{stage}")
    )
    print("| The prover | |\n|---|---|")
    notes = []
    if modules:
        notes += real_shaders(build, "modules from DXC", modules[:: 8 if quick else 1])
        glsl = [file for file in sources if ".asm." not in file.name]
        notes += real_shaders(build, "GLSL tests of SPIRV-Cross", glsl[:: 16 if quick else 2])
        pair = [SHARED / f"verdicts/rare_branch.{side}.comp" for side in ("before", "after")]
        print(f"| `rare_branch` | {check(build, *pair)['verdict']} |")
    else:
        notes.append(f"{SAMPLES} is absent")
    with tempfile.TemporaryDirectory() as name:
        for label, stores in ("with", WITH_BRANCH), ("without", WITHOUT_BRANCH):
            result = hidden_differences(build, Path(name), stores)
            print(f"| differences behind a hash, {label} a branch | {result} |", flush=True)
        soundness(build, 300 if quick else 10000, modules)
        if not quick:
            notes += campaigns(build, Path(name))
    print()
    for note, count in Counter(notes).most_common():
        print(f"- {note}" + (f" ({count} times)" if count > 1 else ""))
