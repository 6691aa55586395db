"""How many mutants of real and of generated modules are valid, and still of use to the oracle."""

import subprocess
from pathlib import Path

SAMPLES = Path(__file__).resolve().parents[2] / "shared/data/dxc-samples"


def main(build: Path, quick: bool) -> None:
    samples = sorted(SAMPLES.rglob("*.spv"))
    if not samples:
        print(f"Only generated modules: {SAMPLES} is absent.\n", flush=True)
    subprocess.run([build / "bench-mutants", "2" if quick else "10", *samples], check=True)
