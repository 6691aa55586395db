"""Runs the benchmarks: each bench/NAME.py that has a `main(build, quick)`, which prints a table."""

import argparse
import ast
import importlib
import os
import platform
import re
import sys
import textwrap
import traceback
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
EXAMPLES = """examples:
  ./dev bench reducer --quick         one benchmark, roughly
  ./dev bench --sanitize coverage     this one needs the toolchain with coverage
  ./dev bench                         all of them, one after another"""


def benchmark_names() -> list[str]:
    """Other modules here are what benchmarks share."""
    return sorted(
        path.stem
        for path in FOLDER.glob("*.py")
        if re.search(r"^def main\(\s*build", path.read_text(encoding="utf-8"), re.MULTILINE)
    )


def summary_of(name: str) -> str:
    """The first paragraph of its docstring."""
    text = ast.get_docstring(ast.parse((FOLDER / f"{name}.py").read_text(encoding="utf-8")))
    return " ".join((text or "").split("\n\n")[0].split())


def describe_benchmarks(names: list[str]) -> str:
    rows = [
        textwrap.fill(f"  {name:16}{summary_of(name)}", 100, subsequent_indent=" " * 18)
        for name in names
    ]
    return "\n".join(["benchmarks:", *rows, "", EXAMPLES])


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
    parser = argparse.ArgumentParser(
        prog="./dev bench",
        description="Runs benchmarks, and prints their figures as Markdown.",
        epilog=describe_benchmarks(known),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help="which to run; by default all")
    parser.add_argument("--build", type=Path, default=FOLDER.parent / "build", help="build folder")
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
