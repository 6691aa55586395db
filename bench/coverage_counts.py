"""Counts a sanitized program's edges by function of source/opt, and lists what was not reached.

    python3 bench/coverage_counts.py build-sanitize/wringer-fuzz CAMPAIGN

prints that list for a campaign of the same build, even a running one, from the campaign's board.
"""

import re
import struct
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

SECTION = re.compile(r"\] (\S+) +\w+ +([0-9a-f]{16}) ([0-9a-f]+) ([0-9a-f]+) ")
PLACE = re.compile(r"/source/opt/(\w+\.cpp):(\d+)")
NAMESPACES = re.compile(r"spvtools::|opt::|analysis::|std::|\(anonymous namespace\)::")
# A board ends with a bit for each counter: see fuzzers/harness/board.h.
BOARD_BITMAP_BYTES = (1 << 22) // 8

Identity = tuple[str, int, str]


@dataclass
class Function:
    file: str
    line: int
    name: str
    edges: int
    reached: int

    def identity(self) -> Identity:
        """The same in every program that is linked with one build of the library."""
        return self.file, self.line, self.name


def read_edge_table(program: Path) -> list[tuple[int, bool]]:
    """Each instrumented edge's address, and whether it starts a function, in libFuzzer's order."""
    headers = subprocess.check_output(["readelf", "-SW", program], text=True)
    sections = {row[0]: [int(field, 16) for field in row[1:]] for row in SECTION.findall(headers)}
    if "__sancov_pcs" not in sections:
        raise SystemExit(f"{program} counts no edges: use ./dev build --sanitize")
    image = program.read_bytes()
    start, offset, size = sections["__sancov_pcs"]
    table = list(struct.unpack_from(f"<{size // 8}Q", image, offset))
    # In a position-independent program the addresses are in the relocations.
    _, offset, length = sections[".rela.dyn"]
    for place, _, address in struct.iter_unpack("<QQq", image[offset:][:length]):
        if start <= place < start + size:
            table[(place - start) // 8] = address
    return [(address, bool(flags & 1)) for address, flags in zip(table[::2], table[1::2])]


def short_name(name: str) -> str:
    """Without namespaces and parameters."""
    name = NAMESPACES.sub("", name)
    for _ in range(4):
        name = re.sub(r"\([^()]*\)( const)?", "", name)
    return name


def count(program: Path, reached: set[int]) -> list[Function]:
    """Every function in the .cpp files of source/opt that the program holds, lambdas included."""
    edges: dict[int, list[bool]] = {}
    current: list[bool] = []
    for index, (address, is_start) in enumerate(read_edge_table(program)):
        if is_start:
            current = edges.setdefault(address, [])
        current.append(index in reached)
    # Only each function's start: -print_coverage symbolises every edge, for minutes.
    symbols = subprocess.check_output(
        ["llvm-symbolizer", "--no-inlines", f"--obj={program}"],
        input="\n".join(map(hex, edges)),
        text=True,
    ).split("\n\n")
    return [
        Function(place[1], int(place[2]), short_name(symbol.split("\n")[0]), len(hits), sum(hits))
        for hits, symbol in zip(edges.values(), symbols)
        if (place := PLACE.search(symbol))
    ]


def describe_gaps(functions: list[Function]) -> str:
    """Markdown: the functions that never ran, by file, the largest gap first."""
    files: dict[str, list[Function]] = defaultdict(list)
    for function in sorted(functions, key=lambda each: each.line):
        files[function.file].append(function)
    gaps = {file: [each for each in members if not each.reached] for file, members in files.items()}
    missed = sum(map(len, gaps.values()))
    lines = [
        f"# Not reached in source/opt: {missed:,} of {len(functions):,} functions\n",
        f"Edges reached: {sum(each.reached for each in functions):,}.",
    ]
    for file in sorted(filter(gaps.get, gaps), key=lambda name: (-len(gaps[name]), name)):
        lines.append(f"\n## {file}: {len(gaps[file])} of {len(files[file])}\n")
        lines += [f"- {each.line}: `{each.name}`" for each in gaps[file]]
    return "\n".join(lines) + "\n"


def edges_on_board(campaign: Path) -> set[int]:
    boards = sorted(campaign.glob(".board-*"))
    if len(boards) != 1:
        raise SystemExit(f"{campaign}: expected the board of one campaign, found {len(boards)}")
    bitmap = boards[0].read_bytes()[-BOARD_BITMAP_BYTES:]
    used = ((at, byte) for at, byte in enumerate(bitmap) if byte)
    return {8 * at + bit for at, byte in used for bit in range(8) if byte >> bit & 1}


if __name__ == "__main__":
    if len(sys.argv) != 3:
        raise SystemExit(__doc__)
    print(describe_gaps(count(Path(sys.argv[1]), edges_on_board(Path(sys.argv[2])))), end="")
