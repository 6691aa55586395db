"""Plants faults in a copy of SPIRV-Tools' source, each behind a numbered switch.

PLANTED_FAULT names the switch that is on. Every switch, on or off, counts in the file
PLANTED_COUNTS how often it changes, or would change, what the code does at its place.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

# The passes of -O, -Os and --legalize-hlsl, and the code that does their work.
STEMS = """aggressive_dead_code_elim_pass block_merge_util ccp_pass combine_access_chains
const_folding_rules copy_prop_arrays dead_branch_elim_pass dead_insert_elim_pass
eliminate_dead_functions_util eliminate_dead_members_pass fix_storage_class fold folding_rules
if_conversion inline_exhaustive_pass inline_pass local_access_chain_convert_pass
local_single_block_elim_pass local_single_store_elim_pass loop_unroller mem_pass merge_return_pass
private_to_local_pass propagator reduce_load_size redundancy_elimination scalar_replacement_pass
simplification_pass ssa_rewrite_pass value_number_table vector_dce wrap_opkill"""
FILES = [f"{stem}.cpp" for stem in STEMS.split()]
SWITCH_LIMIT = 1 << 14

SWITCHES = f"""#pragma once
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
inline unsigned *planted_map() {{
  static unsigned own[{SWITCH_LIMIT}];
  const char *path = getenv("PLANTED_COUNTS");
  if (!path) return own;
  return (unsigned *)mmap(0, sizeof own, PROT_READ | PROT_WRITE, MAP_SHARED, open(path, O_RDWR), 0);
}}
inline unsigned *const planted_counts = planted_map();
inline const int planted_fault = getenv("PLANTED_FAULT") ? atoi(getenv("PLANTED_FAULT")) : -1;
inline bool planted(int n) {{ return planted_counts[n]++, n == planted_fault; }}
inline bool planted_false(int n, bool c) {{ return c && !planted(n); }}
inline bool planted_true(int n, bool c) {{ return c || planted(n); }}
inline bool planted_not(int n, bool c) {{ return c != planted(n); }}
"""

NOT_CODE = re.compile(r'//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*"|^#(?:.*\\\n)*.*', re.MULTILINE)
NOT_RUN = re.compile(r"\b(?:assert\(|constexpr\b)[^;]*;")
LEAVES = re.compile(r"\s*\{?\s*(?:return\b[^;(]*|continue|break);")
UPDATE = re.compile(
    r"(?<=[;{}])\s+([\w>.()-]*\b(?:Analyze\w+|Update\w+|Forget\w+|Invalidate\w+|set_instr_block|"
    r"KillNamesAndDecorates|Clone\w*Decorations|Remove\w*Edges?|AddEdges?|RegisterBlock)\()"
)
OPPOSITES = {"IAdd": "ISub", "FAdd": "FSub", "FMul": "FDiv", "SNegate": "Not"}
OPPOSITES |= {second: first for first, second in OPPOSITES.items()}


@dataclass(frozen=True)
class Edit:
    """Puts text around source[start:end]. In `before`, @ stands for the switch's number."""

    kind: str
    start: int
    end: int
    before: str
    after: str = ""


@dataclass(frozen=True)
class Fault:
    number: int
    kind: str
    place: str


def blank(match: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", match[0])


def conditions(code: str) -> Iterator[tuple[int, int, list[int]]]:
    """The start and end of each condition that declares nothing, and its outermost && and ||."""
    for match in re.finditer(r"\bif \(", code):
        depth, joints = 1, []
        for token in re.compile(r"[()]|&&|\|\|").finditer(code, match.end()):
            depth += {"(": 1, ")": -1}.get(token[0], 0)
            if not depth:
                break
            if depth == 1 and len(token[0]) == 2:
                joints.append(token.start())
        if not re.search(r" =\s|[;{]", code[match.end():token.start()]):
            yield match.end(), token.start(), joints


def condition_edits(code: str) -> Iterator[Edit]:
    for start, end, joints in conditions(code):
        if not joints and LEAVES.match(code, end + 1):
            yield Edit("drop a guard", start, end, "planted_false(@, bool(", "))")
        elif not joints:
            yield Edit("negate a condition", start, end, "planted_not(@, bool(", "))")
        elif len({code[joint] for joint in joints}) == 1:
            switch = "planted_true" if code[joints[0]] == "&" else "planted_false"
            for first, last in zip([start, *(joint + 2 for joint in joints)], [*joints, end]):
                yield Edit("drop a clause", first, last, switch + "(@, bool(", "))")


def bound_edits(code: str) -> Iterator[Edit]:
    for match in re.finditer(r"\bfor \((?:uint32_t|size_t|int) (\w+) = [^;]*;\s*(\1) < ", code):
        yield Edit("move a bound", *match.span(2), "planted(@) + ")
    for match in re.finditer(r" [-+] (1)[;,)\]]", code):
        yield Edit("move a bound", *match.span(1), "(planted(@) ? 0 : ", ")")


def operator_edits(code: str) -> Iterator[Edit]:
    for match in re.finditer(rf"(?:[^=!]= |[(?:] ?)(spv::Op::Op({'|'.join(OPPOSITES)}))\b", code):
        other = f"spv::Op::Op{OPPOSITES[match[2]]}"
        yield Edit("swap an operator", *match.span(1), f"(planted(@) ? {other} : ", ")")


def update_edits(code: str) -> Iterator[Edit]:
    for match in UPDATE.finditer(code):
        yield Edit("skip an update", match.start(1), match.start(1), "if (!planted(@)) ")


FINDERS: list[Callable[[str], Iterator[Edit]]] = [
    condition_edits, bound_edits, operator_edits, update_edits
]


def plant_in_text(text: str, name: str, faults: list[Fault]) -> str:
    """Lines keep their numbers. Of two edits that overlap, the later is left out."""
    code = NOT_RUN.sub(blank, NOT_CODE.sub(blank, text))
    edits = sorted((edit for find in FINDERS for edit in find(code)), key=lambda edit: edit.start)
    pieces, done = ['#include "source/opt/planted.h"\n#line 1\n'], 0
    for edit in edits:
        if edit.start < done:
            continue
        before = edit.before.replace("@", str(len(faults)))
        pieces += [text[done:edit.start], before, text[edit.start:edit.end], edit.after]
        line = text.count("\n", 0, edit.start) + 1
        faults.append(Fault(len(faults), edit.kind, f"{name}:{line}"))
        done = edit.end
    return "".join([*pieces, text[done:]])


def write_if_changed(path: Path, text: str) -> None:
    if not path.is_file() or path.read_text(encoding="utf-8") != text:
        path.write_text(text, encoding="utf-8")


def plant(original: Path, copy: Path) -> list[Fault]:
    faults: list[Fault] = []
    write_if_changed(copy / "source/opt/planted.h", SWITCHES)
    for name in FILES:
        text = (original / "source/opt" / name).read_text(encoding="utf-8")
        write_if_changed(copy / "source/opt" / name, plant_in_text(text, name, faults))
    assert len(faults) <= SWITCH_LIMIT
    return faults
