"""A module's control-flow graphs for the page, laid out by Graphviz.

Graphviz gets numbered boxes and gives back their places, so no text of a shader goes through it.
"""

import shutil
import subprocess
from dataclasses import dataclass, field
from typing import NamedTuple

from . import assembly

BOX_WIDTH, BOX_HEIGHT, MARGIN = 88, 24, 4
PIXELS_PER_INCH = 72
# A larger graph is too hard to read, and slow to lay out.
MOST_BLOCKS, MOST_EDGES = 48, 96
STYLE = f"""ranksep=0.33 nodesep=0.25 edge [dir=none]
node [shape=box label="" width={BOX_WIDTH / PIXELS_PER_INCH} height={BOX_HEIGHT / PIXELS_PER_INCH}]
"""
# Where the labels start among a terminator's operands.
FIRST_TARGET = {"OpBranch": 0, "OpBranchConditional": 1, "OpSwitch": 1}


@dataclass
class Block:
    label: str
    lines: list[str] = field(default_factory=list)
    targets: list[str] = field(default_factory=list)
    is_loop_header: bool = False
    is_changed: bool = False
    x: int = 0  # Of its centre.
    y: int = 0


class Edge(NamedTuple):
    path: str
    goes_back: bool


@dataclass
class Graph:
    name: str
    blocks: list[Block]
    edges: list[Edge] = field(default_factory=list)
    width: int = 0
    height: int = 0


def functions_of(text: str) -> dict[str, list[Block]]:
    functions: dict[str, list[Block]] = {}
    blocks: list[Block] = []
    for instruction in assembly.parse(text):
        if instruction.opcode == "OpFunction":
            blocks = functions.setdefault(instruction.result, [])
        elif instruction.opcode == "OpLabel":
            blocks.append(Block(instruction.result))
        elif blocks and instruction.opcode != "OpFunctionEnd":
            blocks[-1].lines.append(str(instruction))
            blocks[-1].is_loop_header |= instruction.opcode == "OpLoopMerge"
            if instruction.opcode in FIRST_TARGET:
                operands = instruction.operands[FIRST_TARGET[instruction.opcode] :]
                blocks[-1].targets = list(dict.fromkeys(operands))
    return functions


def branches(blocks: list[Block]) -> list[tuple[int, int]]:
    numbers = {block.label: number for number, block in enumerate(blocks)}
    return [
        (number, numbers[target])
        for number, block in enumerate(blocks)
        for target in block.targets
        if target in numbers
    ]


def graphs_of(text: str, other: str) -> list[Graph]:
    """The functions that branch and are small enough to read, marked where `other` differs."""
    others = {
        block.label: block.lines for blocks in functions_of(other).values() for block in blocks
    }
    graphs = []
    for name, blocks in functions_of(text).items():
        for block in blocks:
            block.is_changed = bool(other) and others.get(block.label) != block.lines
        if 2 < len(blocks) <= MOST_BLOCKS and len(branches(blocks)) <= MOST_EDGES:
            graphs.append(Graph(name, blocks))
    return graphs


def dot_source(graph: Graph) -> str:
    nodes = [str(number) for number in range(len(graph.blocks))]
    edges = [f"{source} -> {target}" for source, target in branches(graph.blocks)]
    return f"digraph {{ {STYLE} {'; '.join(nodes + edges)} }}\n"


def pixels(inches: list[str]) -> list[int]:
    return [round(float(length) * PIXELS_PER_INCH) + MARGIN for length in inches]


def read_layout(graph: Graph, layout: str) -> None:
    """From Graphviz's `plain` format, in which the nodes come before the edges."""
    for kind, *fields in map(str.split, layout.splitlines()):
        if kind == "graph":
            graph.width, graph.height = (length + MARGIN for length in pixels(fields[1:3]))
        elif kind == "node":
            block = graph.blocks[int(fields[0])]
            block.x, block.y = pixels(fields[1:3])
        elif kind == "edge":
            source, target = (graph.blocks[int(number)] for number in fields[:2])
            x, y, *curve = pixels(fields[3 : 3 + 2 * int(fields[2])])
            graph.edges.append(Edge(f"M{x} {y}C{' '.join(map(str, curve))}", target.y <= source.y))


def lay_out(graphs: list[Graph]) -> None:
    """All in one run of dot, which takes longer to start than to lay a graph out."""
    if not graphs:
        return
    if not shutil.which("dot"):
        raise OSError("report.html needs Graphviz, and there is no dot on PATH: install graphviz")
    source = "".join(map(dot_source, graphs))
    # With -y the origin is at the top, as in SVG.
    layouts = subprocess.check_output(["dot", "-Tplain", "-y"], input=source, text=True)
    for graph, layout in zip(graphs, layouts.split("stop\n")):
        read_layout(graph, layout)
