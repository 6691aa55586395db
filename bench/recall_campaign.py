"""Runs a campaign on the planted tools as a user would, and stops it at its first true finding."""

import array
import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from recall_build import Planted
from recall_planting import SWITCH_LIMIT

SECONDS_PER_LOOK = 0.25


def environment(fault: int | None, counts: Path | None = None) -> dict[str, str]:
    """Switches on one fault or none. The counts start at zero."""
    variables = {**os.environ, "WRINGER_PYTHON": "true", "PLANTED_FAULT": "-1"}
    if fault is not None:
        variables["PLANTED_FAULT"] = str(fault)
    if counts:
        counts.write_bytes(bytes(4 * SWITCH_LIMIT))
        variables["PLANTED_COUNTS"] = str(counts)
    return variables


def read_counts(path: Path) -> "array.array[int]":
    return array.array("I", path.read_bytes())


def processor_seconds(process: int) -> float:
    """Of a running process and all that it has started."""
    try:
        fields = Path(f"/proc/{process}/stat").read_text(encoding="utf-8").rpartition(")")[2]
        children = Path(f"/proc/{process}/task/{process}/children").read_text(encoding="utf-8")
    except OSError:
        return 0
    own_and_ended = sum(map(int, fields.split()[11:15])) / os.sysconf("SC_CLK_TCK")
    return own_and_ended + sum(processor_seconds(int(child)) for child in children.split())


@contextmanager
def campaign(
    planted: Planted, folder: Path, fault: int | None, *flags: str | Path
) -> Iterator["subprocess.Popen[bytes]"]:
    """It writes to FOLDER/out, and the switches count in FOLDER/counts."""
    command: list[str | Path] = [planted.build / "wringer", "fuzz", "--target", "optimizer",
                                 "--jobs", "1", "--out", "out", *flags]
    with (folder / "log").open("wb") as log, subprocess.Popen(
        command, cwd=folder, env=environment(fault, folder / "counts"), stdout=log, stderr=log
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


def watch(process: "subprocess.Popen[bytes]", folder: Path, limit: float) -> Iterator[float]:
    """Yields the campaign's processor time every so often, up to the limit."""
    while (seconds := processor_seconds(process.pid)) < limit:
        if process.poll() is not None:
            raise SystemExit(f"{(folder / 'log').read_text()}recall: the campaign ended early")
        yield seconds
        time.sleep(SECONDS_PER_LOOK)


def verdict(planted: Planted, fault: int | None, case: Path) -> str:
    """The kind of finding and its pass, or nothing."""
    command: list[str | Path] = [planted.build / "wringer", "check", case]
    done = subprocess.run(command, env=environment(fault), capture_output=True, check=False)
    words = done.stdout.decode(errors="replace").split(":")
    return words[1] if words[0] == "finding" else ""


def hunt(
    planted: Planted, folder: Path, fault: int, limit: float, *flags: str
) -> tuple[Path, float] | None:
    """The first finding whose case has no such finding without the fault, and when it came."""
    seen = set()
    with campaign(planted, folder, fault, "--baseline", planted.baseline, *flags) as process:
        for seconds in watch(process, folder, limit):
            for case in folder.glob("out/findings/[!.]*/reduced.case"):
                if (content := case.read_bytes()) in seen:
                    continue
                seen.add(content)
                copy = folder / "found.case"
                copy.write_bytes(content)
                found = verdict(planted, fault, copy)
                if found and found != verdict(planted, None, copy):
                    return case.parent, seconds
    return None
