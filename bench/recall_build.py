"""Builds SPIRV-Tools with planted faults, and wringer against it, outside the checkout."""

import os
import shutil
import subprocess
import zlib
from dataclasses import dataclass
from pathlib import Path

from recall_planting import FILES, Fault, plant

CHECKOUT = Path(__file__).resolve().parents[1]
PROGRAMS = ["spirv-opt", "spirv-val", "spirv-as", "spirv-dis", "spirv-link"]
LIBRARIES = ["libSPIRV-Tools.a", "opt/libSPIRV-Tools-opt.a", "link/libSPIRV-Tools-link.a"]
CLANG = ["-G", "Ninja", "-Wno-dev", "-DCMAKE_C_COMPILER=clang", "-DCMAKE_CXX_COMPILER=clang++"]


@dataclass(frozen=True)
class Planted:
    faults: list[Fault]
    build: Path  # Of wringer.
    baseline: Path  # A prefix whose programs have every switch off.


def run(*command: str | Path) -> None:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(f"{done.stdout[-4000:]}{done.stderr}recall: {command[0]} failed")


def build_targets(folder: Path, *targets: str) -> None:
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(len(os.sched_getaffinity(0)))
    run("cmake", "--build", folder, "-j", jobs, "-t", *targets)


def source_of(package: str) -> Path:
    """The checkout that WRINGER_SPIRV_TOOLS or WRINGER_SPIRV_HEADERS names, or the pinned one."""
    variable = "WRINGER_" + package.upper().replace("-", "_")
    if named := os.environ.get(variable):
        if not Path(named, "CMakeLists.txt").is_file():
            raise SystemExit(f"recall: {variable} names {named}, which has no CMakeLists.txt")
        return Path(named).resolve()
    script = CHECKOUT / "scripts/pinned-source"
    return Path(subprocess.check_output([script, package], text=True).strip())


def cache_folder(original: Path) -> Path:
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    cache = Path(os.environ.get("WRINGER_CACHE") or caches / "wringer")
    return cache.resolve() / "recall" / f"{original.name}-{zlib.crc32(bytes(original)):08x}"


def copy_and_plant(original: Path, source: Path) -> list[Fault]:
    """Unchanged files keep their times, so that a second build is short."""
    rewritten = {original / "source/opt" / name for name in FILES}

    def left_out(folder: str, names: list[str]) -> list[str]:
        return [name for name in names if name == ".git" or Path(folder, name) in rewritten]

    shutil.copytree(original, source, ignore=left_out, dirs_exist_ok=True)
    return plant(original, source)


def build_tools(source: Path, headers: Path, objects: Path, prefix: Path) -> None:
    """Without assertions, as users have them."""
    run("cmake", *CLANG, "-S", source, "-B", objects, "-DCMAKE_BUILD_TYPE=Planted",
        "-DCMAKE_CXX_FLAGS=-O1 -DNDEBUG -w", f"-DSPIRV-Headers_SOURCE_DIR={headers}",
        f"-DCMAKE_PROJECT_INCLUDE={CHECKOUT}/cmake/PrecompileSpirvTools.cmake",
        "-DSPIRV_SKIP_TESTS=ON", "-DSPIRV_WERROR=OFF")
    build_targets(objects, *PROGRAMS)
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


def build_planted(*more_targets: str) -> Planted:
    original, headers = source_of("spirv-tools"), source_of("spirv-headers")
    folder = cache_folder(original)
    source, prefix = folder / "source", folder / "planted"
    faults = copy_and_plant(original, source)
    build_tools(source, headers, folder / "objects", prefix)
    write_baseline(prefix, folder / "baseline")
    build = CHECKOUT / "build-recall"
    run("cmake", *CLANG, "-S", CHECKOUT, "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}")
    build_targets(build, "wringer", "wringer-fuzz", "bench-outputs", *more_targets)
    return Planted(faults, build, folder / "baseline")
