"""Writes the C tables of grammar.h from SPIRV-Headers' JSON grammar."""

import argparse
import json
import re
from pathlib import Path
from typing import Any

Entry = dict[str, Any]

# The grammar files do not say under which name a module imports them.
EXTENDED_SETS = {
    "GLSL.std.450": "glsl.std.450",
    "OpenCL.std": "opencl.std.100",
    "DebugInfo": "debuginfo",
    "OpenCL.DebugInfo.100": "opencl.debuginfo.100",
    "NonSemantic.Shader.DebugInfo.100": "nonsemantic.shader.debuginfo.100",
    "NonSemantic.DebugPrintf": "nonsemantic.debugprintf",
    "NonSemantic.ClspvReflection": "nonsemantic.clspvreflection",
    "SPV_AMD_gcn_shader": "spv-amd-gcn-shader",
    "SPV_AMD_shader_ballot": "spv-amd-shader-ballot",
    "SPV_AMD_shader_explicit_vertex_parameter": "spv-amd-shader-explicit-vertex-parameter",
    "SPV_AMD_shader_trinary_minmax": "spv-amd-shader-trinary-minmax",
}
CATEGORIES = {
    "Id": "ID",
    "ValueEnum": "ENUM",
    "BitEnum": "MASK",
    "Composite": "PAIR",
    "Literal": "NUMBER",
}
LITERAL_CATEGORIES = {
    "LiteralString": "STRING",
    "LiteralContextDependentNumber": "TYPED_NUMBER",
    "LiteralExtInstInteger": "EXTENDED_OPCODE",
    "LiteralSpecConstantOpInteger": "OPCODE",
}
QUANTIFIERS = {"": "ONE", "?": "OPTIONAL", "*": "MANY"}
CLASSES = (
    "Miscellaneous Debug Annotation Extension Mode-Setting Type-Declaration Constant-Creation "
    "Memory Function Image Conversion Composite Arithmetic Bit Relational_and_Logical Derivative "
    "Control-Flow Atomic Primitive Barrier Group Device-Side_Enqueue Pipe Non-Uniform"
).split()


def number(value: int | str) -> int:
    return value if isinstance(value, int) else int(value, 0)


def first_of_each(entries: list[Entry], field: str) -> list[Entry]:
    """Sorts by a numeric field, and drops the aliases that repeat a number."""
    by_number = {number(entry[field]): entry for entry in reversed(entries)}
    return [by_number[key] for key in sorted(by_number)]


def array(c_type: str, items: list[str]) -> str:
    """The initialisers of a pointer and its count."""
    return f"(const {c_type}[]){{{', '.join(items)}}}, {len(items)}" if items else "NULL, 0"


def requirements(entry: Entry) -> str:
    capabilities = [f"SpvCapability{name}" for name in entry.get("capabilities", [])]
    extensions = [f'"{name}"' for name in entry.get("extensions", [])]
    version = re.fullmatch(r"(\d+)\.(\d+)", entry.get("version", "1.0"))
    word = hex(int(version[1]) << 16 | int(version[2]) << 8) if version else "UINT32_MAX"
    return f"{{{array('uint32_t', capabilities)}, {array('char *const', extensions)}, {word}}}"


def operand_name(operand: Entry) -> str:
    """The first name, without its quotes: a list of operands spells out several."""
    name = re.search(r"\w[\w ]*", operand.get("name", ""))
    return name[0] if name else ""


def opcode_class(entry: Entry) -> str:
    # Many extensions' types are filed under "Reserved".
    name = "Type-Declaration" if entry["opname"].startswith("OpType") else entry.get("class")
    return "WR_CLASS_" + (name.upper().replace("-", "_") if name in CLASSES else "OTHER")


class Tables:
    def __init__(self) -> None:
        self.kinds: list[str] = []
        self.kind_indices: dict[str, int] = {}

    def operands(self, operands: list[Entry]) -> str:
        return array(
            "wr_operand_rule",
            [
                f"{{&wr_operand_kinds[{self.kind_indices[operand['kind']]}], "
                f"WR_QUANTITY_{QUANTIFIERS[operand.get('quantifier', '')]}, "
                f'"{operand_name(operand)}"}}'
                for operand in operands
            ],
        )

    def add_kinds(self, kinds: list[Entry]) -> None:
        for offset, kind in enumerate(kinds):
            self.kind_indices[kind["kind"]] = len(self.kinds) + offset
        for kind in kinds:
            category = LITERAL_CATEGORIES.get(kind["kind"], CATEGORIES[kind["category"]])
            enumerants = [
                f'\n  {{"{entry["enumerant"]}", {number(entry["value"])}U, '
                f"{self.operands(entry.get('parameters', []))}, {requirements(entry)}}}"
                for entry in first_of_each(kind.get("enumerants", []), "value")
            ]
            parts = self.operands([{"kind": base} for base in kind.get("bases", [])])
            self.kinds.append(
                f'{{"{kind["kind"]}", WR_OPERAND_{category}, '
                f"{array('wr_enumerant', enumerants)}, {parts}}}"
            )

    def opcode(self, entry: Entry) -> str:
        operands = entry.get("operands", [])
        kinds = [operand["kind"] for operand in operands]
        rest = [each for each in operands if each["kind"] not in ("IdResultType", "IdResult")]
        flags = (
            "IdResultType" in kinds,
            "IdResult" in kinds,
            all(kind.startswith("Id") for kind in kinds),
        )
        return (
            f'\n{{"{entry["opname"]}", {entry["opcode"]}, {opcode_class(entry)}, '
            f"{', '.join(str(flag).lower() for flag in flags)}, "
            f"{self.operands(rest)}, {requirements(entry)}}}"
        )

    def instruction_set(self, name: str, grammar: Entry) -> str:
        self.add_kinds(grammar.get("operand_kinds", []))
        entries = first_of_each(grammar["instructions"], "opcode")
        positions = [f"[{entry['opcode']}] = {place + 1}" for place, entry in enumerate(entries)]
        return (
            f'{{"{name}", {array("wr_opcode_info", [self.opcode(entry) for entry in entries])},\n'
            f"(const uint16_t[]){{{', '.join(positions)}}}, {entries[-1]['opcode'] + 1}}}"
        )


def generate(folder: Path) -> str:
    def load(name: str) -> Entry:
        grammar: Entry = json.loads((folder / f"{name}.grammar.json").read_text(encoding="utf-8"))
        return grammar

    tables = Tables()
    core = tables.instruction_set("core", load("spirv.core"))
    extended = ",\n".join(
        tables.instruction_set(name, load(f"extinst.{stem}"))
        for name, stem in EXTENDED_SETS.items()
    )
    kinds = ",\n".join(tables.kinds)
    return (
        '#include "core/spirv/grammar.h"\n'
        f"const wr_operand_kind wr_operand_kinds[] = {{\n{kinds}}};\n"
        f"const size_t wr_operand_kind_count = {len(tables.kinds)};\n"
        f"const wr_instruction_set wr_core_set = {core};\n"
        f"const wr_instruction_set wr_extended_sets[] = {{\n{extended}}};\n"
        f"const size_t wr_extended_set_count = {len(EXTENDED_SETS)};\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("grammar_folder", type=Path)
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    arguments.output.write_text(generate(arguments.grammar_folder), encoding="utf-8")


if __name__ == "__main__":
    main()
