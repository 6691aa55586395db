"""Measures how well triage tells causes apart, and with coverage how often it names the function.

The records are the truth. They come in halves by their position: tune on the even one, and
report the odd one.
    python3 bench/causes.py BUILD [--first N] [--step N] [--cases N]
"""

import argparse
import functools
import itertools
import json
import re
import shutil
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

RECORDS = Path(__file__).resolve().parent.parent / "tests" / "findings"
SOURCES = Path.home() / ".cache" / "wringer" / "sources"


def output_of(command: list[object]) -> str:
    return subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, text=True).stdout


def measure_grouping(build: Path, first: int, step: int, cases: int) -> None:
    with tempfile.TemporaryDirectory() as grown, tempfile.TemporaryDirectory() as out:
        output_of([build / "bench-causes", "grow", RECORDS, first, step, cases, grown])
        command = [build / "wringer", "triage", grown, "--all", "--json", "--out", out]
        result = json.loads(output_of([*command, "--jobs", 1, "--prove-effort", 0]))
    known_as = {finding["id"]: finding["known_as"] for finding in result["findings"]}
    # A file's first result is its own bug; any others lie behind that one.
    ids = {file["file"]: file["id"] for file in reversed(result["files"]) if file["id"]}
    records = {path: Path(path).name.split(".")[0] for path in ids}
    findings_of, causes_of = defaultdict(set), defaultdict(set)
    for path, finding in ids.items():
        findings_of[records[path]].add(finding)
        causes_of[finding].add(records[path])
    groups = [sorted(each) for each in causes_of.values()]
    pairs = {pair for group in groups for pair in itertools.combinations(group, 2)}
    known = sum(bool(known_as[finding]) for finding in ids.values())
    named = sum(known_as[finding] == records[path] for path, finding in ids.items())
    print("| Causes | Cases | Findings a cause | Pairs in one | Known | As its record |")
    print("|--:|--:|--:|--:|--:|--:|")
    ratio = len(causes_of) / len(findings_of)
    print(f"| {len(findings_of)} | {len(ids)} | {ratio:.2f} | {len(pairs)} | {known} | {named} |")
    for path, finding in sorted(ids.items()):
        if known_as[finding] != records[path]:
            print(f"- {Path(path).name}: {finding}, {known_as[finding] or 'new'}")


def measure_hiding(build: Path) -> None:
    """A record that is left out of the catalogue stands for a new bug."""
    files = sorted((RECORDS / "miscompiles").iterdir())
    answers = {}
    for record in (path for path in files if len(path.suffixes) == 1):
        with tempfile.TemporaryDirectory() as others:
            for path in files:
                if path.name.split(".")[0] != record.stem:
                    shutil.copy(path, others)
            answers[record.stem] = output_of([build / "bench-causes", "look-up", others, record])
    shown = {name: answer.strip() for name, answer in answers.items() if answer}
    hidden = {name: answer for name, answer in shown.items() if answer != "new"}
    print(f"\nLeft out, {len(hidden)} of {len(shown)} records of wrong code pass for another.\n")
    for name, answer in hidden.items():
        print(f"- {name}: {answer}")


@functools.cache
def tools_source() -> str:
    paths = [*SOURCES.glob("spirv-tools-*/source/**/*.cpp"), *SOURCES.glob("glslang-*/**/*.cpp")]
    return "".join(path.read_text("utf-8", "replace") for path in paths)


def guilty_functions(cause: str) -> set[str]:
    """The functions that a record's cause names. Classes, opcodes and HLSL's words are none."""
    quoted = re.findall(r"`([A-Z][A-Za-z_:0-9]+)`", cause)
    names = (name.split("::")[-1] for name in quoted)
    source = tools_source()
    return {
        name
        for name in names
        if not re.match("Op[A-Z]", name) and re.search(rf"(?<!{name}::)\b{name}\(", source)
    }


def measure_suspects(build: Path, first: int, step: int) -> None:
    ranks = defaultdict(list)
    for line in output_of([build / "bench-causes", "suspects", RECORDS, first, step]).splitlines():
        found = json.loads(line)
        guilty = guilty_functions(found["cause"])
        top = [suspect["function"] for suspect in found["suspects"][:3]]
        if guilty:
            hit = any(guilty & set(function.split("::")) for function in top)
            ranks[found["suspects_from"]].append(hit)
            if not hit:
                print(f"- {found['record']}: {sorted(guilty)} is not in {top}")
    print("\n| Suspects from | Records that name a function | Among the top three |\n|---|--:|--:|")
    for origin, hits in sorted(ranks.items()):
        print(f"| {origin} | {len(hits)} | {sum(hits)} |")


def measure(build: Path, first: int, step: int, cases: int) -> None:
    if "WRINGER_COVERAGE:BOOL=ON" in (build / "CMakeCache.txt").read_text(encoding="utf-8"):
        measure_suspects(build, first, step)
    else:
        measure_grouping(build, first, step, cases)
        measure_hiding(build)


def main(build: Path, quick: bool) -> None:
    measure(build, 1, 16 if quick else 2, 2 if quick else 10)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Measures a part of the records.")
    parser.add_argument("build", type=Path)
    for flag, default in (("--first", 1), ("--step", 2), ("--cases", 10)):
        parser.add_argument(flag, type=int, default=default)
    measure(**vars(parser.parse_args()))
