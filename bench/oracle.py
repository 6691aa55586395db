"""How often the oracle can judge real shaders, and how much of them it sees."""

import json
import random
import statistics
import subprocess
import tempfile
from array import array
from collections import Counter
from pathlib import Path
from typing import Any

SAMPLES = Path(__file__).resolve().parents[2] / "shared/data/dxc-samples"


# OpIAdd and OpISub, OpFAdd and OpFSub, OpFMul for OpFAdd, and OpFDiv for OpFMul.
WRONG_OPCODES = {128: 130, 130: 128, 129: 131, 131: 129, 133: 129, 136: 133}


def check(build: Path, *arguments: str | Path) -> dict[str, Any]:
    command: list[str | Path] = [build / "wringer", "check", *arguments, "--json"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode not in (0, 1, 3):
        return {"verdict": "refused", "reason": result.stderr.strip()}
    verdict: dict[str, Any] = json.loads(result.stdout)
    return verdict


def break_one_instruction(module: Path) -> bytes | None:
    words = array("I", module.read_bytes())
    places, place = [], 5
    while place < len(words):
        if words[place] & 0xFFFF in WRONG_OPCODES:
            places.append(place)
        place += words[place] >> 16
    if not places:
        return None
    place = random.Random(len(words)).choice(places)
    words[place] = words[place] & ~0xFFFF | WRONG_OPCODES[words[place] & 0xFFFF]
    return words.tobytes()


def find_missed_changes(build: Path, modules: list[Path]) -> tuple[int, list[Path]]:
    """Some changes are to dead code, so not every miss is the oracle's."""
    tried, missed = 0, []
    with tempfile.TemporaryDirectory() as folder:
        changed = Path(folder) / "changed.spv"
        for module in modules:
            if broken := break_one_instruction(module):
                changed.write_bytes(broken)
                tried += 1
                if check(build, module, changed)["verdict"] != "finding":
                    missed.append(module)
    return tried, missed


def main(build: Path, quick: bool) -> None:
    modules = sorted(SAMPLES.rglob("*.spv"))[:: 8 if quick else 1]
    if not modules:
        print(f"Skipped: {SAMPLES} is absent.")
        return
    verdicts = {module: check(build, module, "--passes", "-O") for module in modules}
    good = [verdict for verdict in verdicts.values() if verdict["verdict"] == "ok"]
    print(f"| `check --passes -O` on {len(modules)} modules from DXC | |\n|---|---|")
    for name, count in Counter(verdict["verdict"] for verdict in verdicts.values()).most_common():
        print(f"| {name} | {count} ({count / len(modules):.1%}) |")
    for label, key in ("results compared", "compared_share"), ("blocks reached", "reached_share"):
        if good:
            print(f"| {label}, mean where ok | {statistics.mean(v[key] for v in good):.1%} |")
    tried, missed = find_missed_changes(build, modules)
    print(f"| one wrong arithmetic opcode is a finding | {tried - len(missed)} of {tried} |\n")
    for module in missed:
        print(f"- {module.relative_to(SAMPLES)}: the wrong opcode went unnoticed")
    for module, verdict in verdicts.items():
        if verdict["verdict"] != "ok":
            print(f"- {module.relative_to(SAMPLES)}: {verdict['reason']}")
