"""Runs the benchmarks: each bench/NAME.py that has a `main(build, quick)`, which prints a table."""

import argparse
import importlib
import os
import platform
import re
import sys
import traceback
from pathlib import Path

FOLDER = Path(__file__).resolve().parent


def benchmark_names() -> list[str]:
    """Other modules here are what benchmarks share."""
    return sorted(
        path.stem
        for path in FOLDER.glob("*.py")
        if re.search(r"^def main\(\s*build", path.read_text(encoding="utf-8"), re.MULTILINE)
    )


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text(encoding="utf-8"))
    return f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores"


def run_benchmark(name: str, build: Path, quick: bool) -> bool:
    print(f"\n## {name}\n", flush=True)
    try:
        importlib.import_module(name).main(build, quick)
    except SystemExit as stop:
        if isinstance(stop.code, str):
            print(stop.code, file=sys.stderr)
        return not stop.code
    except Exception:
        traceback.print_exc()
        return False
    return True


def run_all() -> int:
    known = benchmark_names()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of: {', '.join(known)}")
    parser.add_argument("--build", type=Path, default=FOLDER.parent / "build")
    parser.add_argument("--quick", action="store_true", help="short runs, for a rough figure")
    arguments = parser.parse_args()
    for name in arguments.names:
        if name not in known:
            parser.error(f"there is no benchmark '{name}'; there are: {', '.join(known)}")
    build = arguments.build.resolve()
    if not (build / "wringer").is_file():
        parser.error(f"{build} has no wringer: run ./dev bench")

    print(f"# Benchmarks\n\n{describe_machine()}")
    names = arguments.names or known
    failed = [name for name in names if not run_benchmark(name, build, arguments.quick)]
    if failed:
        print(f"\nThese benchmarks failed: {', '.join(failed)}", file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.dont_write_bytecode = True
    sys.exit(run_all())
