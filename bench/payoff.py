"""How often each mutation applies, and how often its mutant shows a campaign something new."""

import subprocess
from pathlib import Path

# Generated cases to warm up with, and turns for each mutation.
SIZES = {"spirv": (10000, 1000), "hlsl": (1500, 300)}


def main(build: Path, quick: bool) -> None:
    for language, sizes in SIZES.items():
        warm_up, rounds = (size // 10 if quick else size for size in sizes)
        print(f"### {language}, {rounds} turns each\n", flush=True)
        subprocess.run([build / "bench-payoff", language, str(warm_up), str(rounds)], check=True)
        print()
