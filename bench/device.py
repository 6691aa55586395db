"""The interpreter and the equivalence check beside lavapipe, on generated programs."""

import json
import subprocess
from pathlib import Path
from typing import Any


def measure(build: Path, mode: str, count: int) -> tuple[dict[str, Any], list[str]]:
    """The counts, and a line for each program that went wrong."""
    command = [str(build / "bench-device"), mode, "1", str(count)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode:
        return {}, [result.stderr.strip()]
    *complaints, counts = result.stdout.splitlines()
    return json.loads(counts), complaints


def share(part: int, whole: int) -> str:
    return f"{part:,} of {whole:,} ({part / max(whole, 1):.2%})"


def main(build: Path, quick: bool) -> None:
    programs = 300 if quick else 3000
    runs, complaints = measure(build, "agree", programs)
    if not runs:
        print(f"Skipped: {complaints[0]} (lavapipe is in mesa-vulkan-drivers)")
        return
    changes, misses = measure(build, "changes", programs // 10)
    rows = {
        "agree": share(runs["agreed"], programs),
        "differ": runs["differed"],
        "write nothing that can be compared": runs["nothing_compared"],
        "have no result in the interpreter": runs["not_interpreted"],
        "need what the device lacks": runs["unsupported"],
        "make the driver fail": runs["driver_failed"],
        "changes caught, value exact in both": share(changes["exact_caught"], changes["exact"]),
        "changes caught, value exact before": share(changes["caught"], changes["visible"]),
        "the same on the oracle's own inputs": share(changes["caught_unaided"], changes["visible"]),
    }
    print(f"| Generated programs on {runs['device']} | |\n|---|---|")
    for label, value in rows.items():
        print(f"| {label} | {value} |")
    print()
    for line in dict.fromkeys(complaints + misses):
        print(f"- {line}")
