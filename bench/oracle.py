"""How often the oracle can judge real shaders, and how much of them it sees."""

import json
import statistics
import subprocess
from collections import Counter
from pathlib import Path
from typing import Any

SAMPLES = Path(__file__).resolve().parents[2] / "shared/data/dxc-samples"


def check(build: Path, module: Path) -> dict[str, Any]:
    command = [str(build / "wringer"), "check", str(module), "--passes", "-O", "--json"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode not in (0, 1, 3):
        return {"verdict": "refused", "reason": result.stderr.strip()}
    verdict: dict[str, Any] = json.loads(result.stdout)
    return verdict


def main(build: Path, quick: bool) -> None:
    modules = sorted(SAMPLES.rglob("*.spv"))[:: 8 if quick else 1]
    if not modules:
        print(f"Skipped: {SAMPLES} is absent.")
        return
    verdicts = {module: check(build, module) for module in modules}
    good = [verdict for verdict in verdicts.values() if verdict["verdict"] == "ok"]
    print(f"| `check --passes -O` on {len(modules)} modules from DXC | |\n|---|---|")
    for name, count in Counter(verdict["verdict"] for verdict in verdicts.values()).most_common():
        print(f"| {name} | {count} ({count / len(modules):.1%}) |")
    for label, key in ("results compared", "compared_share"), ("blocks reached", "reached_share"):
        if good:
            print(f"| {label}, mean where ok | {statistics.mean(v[key] for v in good):.1%} |")
    print()
    for module, verdict in verdicts.items():
        if verdict["verdict"] != "ok":
            print(f"- {module.relative_to(SAMPLES)}: {verdict['reason']}")
