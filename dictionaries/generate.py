"""Writes fuzzing dictionaries from SPIRV-Headers' JSON grammar, for libFuzzer and AFL++."""

import argparse
import json
import struct
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

Entry = dict[str, Any]


def load(path: Path) -> Entry:
    grammar: Entry = json.loads(path.read_text(encoding="utf-8"))
    return grammar


def enumerants(grammar: Entry) -> Iterator[Entry]:
    for kind in grammar.get("operand_kinds", []):
        yield from kind.get("enumerants", [])


def extensions(core: Entry) -> Iterator[str]:
    for entry in [*core["instructions"], *enumerants(core)]:
        yield from entry.get("extensions", [])


def binary_tokens(core: Entry) -> Iterator[bytes]:
    yield struct.pack("<I", int(core["magic_number"], 0))
    for instruction in core["instructions"]:
        required = sum("quantifier" not in each for each in instruction.get("operands", []))
        yield struct.pack("<HH", instruction["opcode"], 1 + required)
    for enumerant in enumerants(core):
        yield struct.pack("<I", int(str(enumerant["value"]), 0))
    for name in extensions(core):
        yield name.encode() + bytes(4 - len(name) % 4)


def assembly_tokens(core: Entry, extended_sets: list[Entry]) -> Iterator[bytes]:
    for grammar in [core, *extended_sets]:
        yield from (instruction["opname"].encode() for instruction in grammar["instructions"])
        yield from (enumerant["enumerant"].encode() for enumerant in enumerants(grammar))
    yield from (f'"{name}"'.encode() for name in extensions(core))


def quote(token: bytes) -> str:
    plain = set(range(0x20, 0x7F)) - set(b'"\\')
    return '"' + "".join(chr(byte) if byte in plain else f"\\x{byte:02x}" for byte in token) + '"'


def write(path: Path, tokens: Iterable[bytes]) -> None:
    path.write_text("".join(quote(token) + "\n" for token in sorted(set(tokens))), encoding="ascii")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("grammar_folder", type=Path)
    parser.add_argument("output_folder", type=Path)
    arguments = parser.parse_args()
    core = load(arguments.grammar_folder / "spirv.core.grammar.json")
    extended_sets = [load(path) for path in arguments.grammar_folder.glob("extinst.*.grammar.json")]
    arguments.output_folder.mkdir(parents=True, exist_ok=True)
    write(arguments.output_folder / "binary.dict", binary_tokens(core))
    write(arguments.output_folder / "assembly.dict", assembly_tokens(core, extended_sets))


if __name__ == "__main__":
    main()
