"""How valid, conclusive and varied generated cases are, and which passes they give work to."""

import json
import statistics
import subprocess
from collections import Counter
from pathlib import Path
from typing import Any


def measure(build: Path, count: int) -> dict[str, Any]:
    command = [str(build / "bench-generator"), str(count)]
    report: dict[str, Any] = json.loads(subprocess.check_output(command))
    return report


def print_summary(report: dict[str, Any], count: int, opcode_count: int) -> None:
    outcomes = report["outcomes"]
    sizes = [int(size) for size, times in report["sizes"].items() for _ in range(times)]
    conclusive = outcomes.get("ok", 0) + outcomes.get("finding", 0)
    print(f"| {count} generated SPIR-V cases | |\n|---|---|")
    print(f"| valid | {1 - outcomes.get('bad-input', 0) / count:.2%} |")
    print(f"| conclusive | {conclusive / count:.1%} |")
    print(f"| findings | {outcomes.get('finding', 0)}, with {len(report.get('keys', {}))} keys |")
    print(f"| median size | {statistics.median(sizes):.0f} words |")
    print(f"| distinct opcodes in the first 1,000 | {opcode_count} |")
    print(f"| processor time to generate one | {report['seconds'] / count * 1000:.2f} ms |")
    for passes, time in sorted(report["time"].items()):
        print(f"| time for cases with {passes} | {time / sum(report['time'].values()):.0%} |")


def print_passes(report: dict[str, Any]) -> None:
    print("\n| Pass | Ran | Changed the module |\n|---|---|---|")
    for flag in sorted({*report["known"], *report["ran"]}):
        print(f"| `{flag}` | {report['ran'].get(flag, 0)} | {report['changed'].get(flag, 0)} |")


def main(build: Path, quick: bool) -> None:
    first = measure(build, 1000)
    count = 1000 if quick else 10000
    report = first if quick else measure(build, count)
    print_summary(report, count, len(first["opcodes"]))
    print_passes(report)
    print()
    for outcome in "bad-input", "internal-error", "inconclusive":
        for reason, times in Counter[str](report.get(outcome, {})).most_common(10):
            print(f"- {outcome}, {times}: {reason}")
