"""What SPIR-V's grammar has and no generated module does, with the reason where there is one.

The grammar is that of the build's SPIRV-Headers, and the modules are those for its SPIRV-Tools.
"""

import re
import subprocess
from collections import defaultdict
from pathlib import Path

# The first pattern that matches "kind name capability extension" gives the reason.
REASONS = [
    (r"^Capability ", "it comes with whatever needs it"),
    (
        r"^(Scope|MemorySemantics|Ray(Flags|Query\w+)|FragmentShadingRate|Kernel\w+|Build\w+|"
        r"Cooperative\w+|ComponentType|TensorClampMode|Debug(?!Info )\w+) ",
        "it is mostly given as a constant's value, which is not counted",
    ),
    (r"INTEL|NV|AMD|QCOM|ARM|ALTERA|VALVE|HUAWEI|^Tensor|^Matrix|^Raw", "it is one vendor's"),
    (r"^(DebugInfo|NonSemantic.ClspvReflection) ", "it is for OpenCL's own tools"),
    (
        r"Pipe|DeviceEnqueue|NamedBarrier|ImageChannel|^Sampler|LiteralSampler|AccessQualifier|"
        r"ImageQuery(Format|Order)|AsyncCopy|WaitEvents|Physical32|DescriptorHeap|TileImage|"
        r"InvocationReorder|Partitioned|OpSizeOf|GenericPtrMem|ToPtrExplicit|UToAcceleration|"
        r"AbortKHR|ConstantDataKHR|Poison|UTFEncoded|lgamma_r|remquo|(load|store)a?_half|"
        r"Initializer|Finalizer|64BitIndexing",
        "the interpreter does not run it",
    ),
    (r"SparseSampleProj|IMix|^ImageOperands Offsets", "the specification reserves it"),
    (r"VertexId|OriginLowerLeft|GLSLShared|GLSLPacked|AtomicCounter| Rect", "Vulkan forbids it"),
    (
        r"^SourceLanguage |printf|UntypedPrefetch|UntypedInBoundsPtr|VertexPositions|R64|"
        r"SubgroupDispatch|LocalSizeHintId|^FunctionParameterAttribute",
        "no pass tells it from a kindred one that modules have",
    ),
    (r"DebugTypeMember|DebugTypeInheritance", "it needs a forward reference; the other set has it"),
]


def reason_for(description: str) -> str:
    return next((reason for pattern, reason in REASONS if re.search(pattern, description)), "")


def main(build: Path, quick: bool) -> None:
    count = 20000 if quick else 200000
    lines = subprocess.check_output([build / "bench-shapes", str(count)], text=True).splitlines()
    excused: dict[str, int] = defaultdict(int)
    missing: dict[str, list[str]] = defaultdict(list)
    for *fields, is_made in (line.split("\t") for line in lines):
        reason = "some module has it" if is_made == "1" else reason_for(" ".join(fields))
        excused[reason or "no module has it yet"] += 1
        if not reason:
            missing[fields[0]].append(fields[1])
    print(f"| Opcodes, enumerants and extended instructions, in {count} modules | |\n|---|--:|")
    for reason, rows in sorted(excused.items(), key=lambda item: -item[1]):
        print(f"| {reason} | {rows} |")
    print("\nNo module has these yet:\n")
    for kind, names in missing.items():
        print(f"- {kind}: {', '.join(names)}")
