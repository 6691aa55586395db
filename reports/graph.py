"""Lays a module's control-flow graphs out for the page: a row for each depth, flow downwards."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from . import assembly

BOX_WIDTH, BOX_HEIGHT, COLUMN_STEP, ROW_STEP, MARGIN = 88, 24, 104, 48, 60
MOST_BLOCKS = 48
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


class Graph(NamedTuple):
    name: str
    blocks: list[Block]
    edges: list[Edge]
    width: int
    height: int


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


def flow_order(blocks: dict[str, Block]) -> list[Block]:
    """Reverse postorder, in which only a loop's back edge points to an earlier block."""
    order: list[Block] = []
    seen: set[str] = set()

    def visit(label: str) -> None:
        if label in blocks and label not in seen:
            seen.add(label)
            for target in reversed(blocks[label].targets):
                visit(target)
            order.append(blocks[label])

    for label in blocks:
        visit(label)
    return order[::-1]


def place(blocks: dict[str, Block]) -> tuple[int, int]:
    """Returns the picture's width and height."""
    depths: dict[str, int] = {}
    order = flow_order(blocks)
    for index, block in enumerate(order):
        above = [depths[other.label] for other in order[:index] if block.label in other.targets]
        depths[block.label] = max(above, default=-1) + 1
    widths, taken = Counter(depths.values()), Counter[int]()
    width = max(widths.values()) * COLUMN_STEP + 2 * MARGIN
    for block in order:
        depth = depths[block.label]
        block.x = (width + (2 * taken[depth] + 1 - widths[depth]) * COLUMN_STEP) // 2
        block.y = depth * ROW_STEP + BOX_HEIGHT
        taken[depth] += 1
    return width, (len(widths) - 1) * ROW_STEP + 2 * BOX_HEIGHT


def edge(source: Block, target: Block, width: int) -> Edge:
    """Edges that skip rows go round them: forwards on the right, backwards on the left."""
    if target.y - source.y == ROW_STEP:
        half = BOX_HEIGHT // 2
        return Edge(f"M{source.x} {source.y + half}L{target.x} {target.y - half}", False)
    goes_back = target.y <= source.y
    side = -1 if goes_back else 1
    reach = min(MARGIN, 20 + abs(target.y - source.y) // 6)
    bend = width // 2 + side * (width // 2 - MARGIN + reach)
    start, end = (block.x + side * BOX_WIDTH // 2 for block in (source, target))
    start_y, end_y = source.y + 5, target.y - 5
    return Edge(f"M{start} {start_y}C{bend} {start_y} {bend} {end_y} {end} {end_y}", goes_back)


def draw(name: str, blocks: list[Block]) -> Graph:
    by_label = {block.label: block for block in blocks}
    width, height = place(by_label)
    edges = [
        edge(block, by_label[target], width)
        for block in blocks
        for target in block.targets
        if target in by_label
    ]
    return Graph(name, blocks, edges, width, height)


def graphs_of(text: str, other: str) -> list[Graph]:
    """The functions that branch and are small enough to read, marked where `other` differs."""
    others = {
        block.label: block.lines for blocks in functions_of(other).values() for block in blocks
    }
    graphs = []
    for name, blocks in functions_of(text).items():
        for block in blocks:
            block.is_changed = bool(other) and others.get(block.label) != block.lines
        if 2 < len(blocks) <= MOST_BLOCKS:
            graphs.append(draw(name, blocks))
    return graphs
