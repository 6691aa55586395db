"""One campaign without a fault, which shows the faults that wringer's cases reach and trigger.

A campaign with a fault is the same as this one until it reaches the fault's switch.
"""

import resource
import subprocess
from collections import defaultdict
from pathlib import Path

from recall_build import Planted
from recall_campaign import campaign, environment, read_counts, watch

MOST_CASES_FOR_A_FAULT = 200
SECONDS_FOR_THOSE_CASES = 3
MEMORY_LIMIT = 2 << 30


def limit_resources() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS_FOR_THOSE_CASES, SECONDS_FOR_THOSE_CASES))
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT, MEMORY_LIMIT))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


class Survey:
    def __init__(self, planted: Planted, folder: Path, seconds: float) -> None:
        self.planted = planted
        (folder / "known").write_text("*\n", encoding="utf-8")
        with campaign(planted, folder, None, "--seed", "1", "--suppressions", "known") as process:
            for _ in watch(process, folder, seconds):
                pass
        self.counts = read_counts(folder / "counts")
        self.outputs: dict[Path, str] = {}
        self.reaching: defaultdict[int, list[Path]] = defaultdict(list)
        waiting = sorted(folder.glob("out/corpus/*"))
        while waiting:
            self.replay(waiting, folder / "replay-counts")

    def replay(self, waiting: list[Path], counts: Path) -> None:
        """Takes cases from the list until the optimiser dies, as it may without a fault too."""
        with subprocess.Popen(
            self.planted.build / "bench-outputs", env=environment(None, counts), text=True,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, preexec_fn=limit_resources
        ) as program:
            assert program.stdin and program.stdout
            before = read_counts(counts)
            while waiting:
                case = waiting.pop()
                print(case, file=program.stdin, flush=True)
                if not (output := program.stdout.readline()):
                    return
                self.outputs[case] = output
                after = read_counts(counts)
                for fault in self.planted.faults:
                    if after[fault.number] != before[fault.number]:
                        self.reaching[fault.number].append(case)
                before = after

    def outputs_with(self, fault: int | None, cases: list[Path]) -> list[str]:
        """The list is shorter if the optimiser dies."""
        return subprocess.run(
            self.planted.build / "bench-outputs", input="".join(f"{case}\n" for case in cases),
            env=environment(fault), text=True, capture_output=True, check=False,
            preexec_fn=limit_resources
        ).stdout.splitlines(keepends=True)

    def changes_an_output(self, fault: int) -> bool:
        cases = self.reaching[fault][:MOST_CASES_FOR_A_FAULT]
        outputs = self.outputs_with(fault, cases)
        changed = [case for case, output in zip(cases, outputs) if output != self.outputs[case]]
        # Some passes order their output by addresses, which differ from run to run.
        again = self.outputs_with(None, changed)
        is_steady = any(output == self.outputs[case] for case, output in zip(changed, again))
        return len(outputs) < len(cases) or is_steady
