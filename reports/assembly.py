"""Takes spirv-dis output apart, as far as reports need."""

import difflib
import re
from typing import NamedTuple

TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|;[^\n]*|\n|[^\s";]+', re.DOTALL)


class Instruction(NamedTuple):
    result: str
    opcode: str
    operands: list[str]

    def __str__(self) -> str:
        result = [self.result, "="] if self.result else []
        return " ".join([*result, self.opcode, *self.operands])


def parse(text: str) -> list[Instruction]:
    instructions = []
    words: list[str] = []
    for token in TOKEN.findall(text + "\n"):
        if token == "\n" and words:
            has_result = len(words) > 2 and words[1] == "="
            opcode, *operands = words[2:] if has_result else words
            instructions.append(Instruction(words[0] if has_result else "", opcode, operands))
            words = []
        elif token != "\n" and not token.startswith(";"):
            words.append(token)
    return instructions


def without_header(text: str) -> str:
    return re.sub(r"\A(;[^\n]*\n)+", "", text)


def version(text: str) -> str:
    """As in "1.3", from the header."""
    match = re.search(r"^; Version: (\d\.\d)$", text, re.MULTILINE)
    return match[1] if match else "1.0"


def function_lines(text: str) -> list[str]:
    instructions = parse(text)
    opcodes = [instruction.opcode for instruction in instructions]
    start = opcodes.index("OpFunction") if "OpFunction" in opcodes else len(opcodes)
    return [str(instruction) for instruction in instructions[start:]]


def difference(before: str, after: str) -> str:
    """A unified diff; empty unless there are two modules that differ."""
    if not before or not after:
        return ""
    old, new = (without_header(text).splitlines() for text in (before, after))
    return "\n".join(difflib.unified_diff(old, new, "before", "after", lineterm=""))
