"""Builds SPIRV-Tools with planted faults, and wringer against it, outside the checkout."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from recall_planting import Fault, plant, write_if_changed

CHECKOUT = Path(__file__).resolve().parents[1]
PROGRAMS = ["spirv-opt", "spirv-val", "spirv-as", "spirv-dis", "spirv-link"]
LIBRARIES = ["libSPIRV-Tools.a", "opt/libSPIRV-Tools-opt.a", "link/libSPIRV-Tools-link.a"]
CLANG = ["-G", "Ninja", "-Wno-dev", "-DCMAKE_C_COMPILER=clang", "-DCMAKE_CXX_COMPILER=clang++"]
# Most of the compiler's time would go into reading the same headers.
PRECOMPILED = """
target_precompile_headers(SPIRV-Tools-opt PRIVATE source/opt/pch_source_opt.h)
target_precompile_headers(SPIRV-Tools-static PRIVATE source/val/validation_state.h)
"""


@dataclass(frozen=True)
class Planted:
    faults: list[Fault]
    build: Path  # Of wringer.
    baseline: Path  # A prefix whose programs have every switch off.


def run(*command: str | Path) -> None:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(f"{done.stdout[-4000:]}{done.stderr}recall: {command[0]} failed")


def pinned(package: str) -> Path:
    script = CHECKOUT / "scripts/pinned-source"
    return Path(subprocess.check_output([script, package], text=True).strip())


def build_tools(source: Path, headers: Path, objects: Path, prefix: Path) -> None:
    """Without assertions, as users have them."""
    run("cmake", *CLANG, "-S", source, "-B", objects, "-DCMAKE_BUILD_TYPE=Planted",
        "-DCMAKE_CXX_FLAGS=-O1 -DNDEBUG -w", f"-DSPIRV-Headers_SOURCE_DIR={headers}",
        "-DSPIRV_SKIP_TESTS=ON", "-DSPIRV_WERROR=OFF")
    run("cmake", "--build", objects, "-j", str(len(os.sched_getaffinity(0))), "-t", *PROGRAMS)
    for folder in "bin", "lib", "include":
        (prefix / folder).mkdir(parents=True, exist_ok=True)
    for program in PROGRAMS:
        shutil.copy2(objects / "tools" / program, prefix / "bin")
    for library in LIBRARIES:
        shutil.copy2(objects / "source" / library, prefix / "lib")
    for include in source / "include/spirv-tools", headers / "include/spirv":
        shutil.copytree(include, prefix / "include" / include.name, dirs_exist_ok=True)


def write_baseline(prefix: Path, baseline: Path) -> None:
    (baseline / "bin").mkdir(parents=True, exist_ok=True)
    for program in PROGRAMS:
        script = baseline / "bin" / program
        real = f'"${{0%/*}}/../../{prefix.name}/bin/{program}"'
        script.write_text(f'#!/bin/sh\nunset PLANTED_FAULT PLANTED_COUNTS\nexec {real} "$@"\n')
        script.chmod(0o755)


def build_planted() -> Planted:
    original, headers = pinned("spirv-tools"), pinned("spirv-headers")
    folder = original.parents[1] / "recall" / original.name
    source, prefix = folder / "source", folder / "planted"
    if not source.is_dir():
        shutil.copytree(original, source)
    lists = (original / "CMakeLists.txt").read_text(encoding="utf-8")
    write_if_changed(source / "CMakeLists.txt", lists + PRECOMPILED)
    faults = plant(original, source)
    build_tools(source, headers, folder / "objects", prefix)
    write_baseline(prefix, folder / "baseline")
    build = CHECKOUT / "build-recall"
    run("cmake", *CLANG, "-S", CHECKOUT, "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", build, "-t", "wringer", "wringer-fuzz", "bench-outputs")
    return Planted(faults, build, folder / "baseline")
