"""An Amber script whose expectation fails for as long as a miscompile is there."""

import math
import re
import struct
from typing import NamedTuple

from . import assembly
from .assembly import Instruction
from .finding import Finding, Json

FEATURES = {
    "ClipDistance": "shaderClipDistance",
    "CullDistance": "shaderCullDistance",
    "Float16": "Float16Int8Features.shaderFloat16",
    "Float64": "shaderFloat64",
    "Geometry": "geometryShader",
    "Int8": "Float16Int8Features.shaderInt8",
    "Int16": "shaderInt16",
    "Int64": "shaderInt64",
    "SampleRateShading": "sampleRateShading",
    "StorageBuffer8BitAccess": "Storage8BitFeatures.storageBuffer8BitAccess",
    "StorageBuffer16BitAccess": "Storage16BitFeatures.storageBuffer16BitAccess",
    "VariablePointers": "VariablePointerFeatures.variablePointers",
    "VariablePointersStorageBuffer": "VariablePointerFeatures.variablePointersStorageBuffer",
    "VulkanMemoryModel": "VulkanMemoryModelFeatures.vulkanMemoryModel",
}
ELEMENT_CODES = {"uint8": "B", "uint32": "I", "float": "f", "double": "d"}
VALUES_PER_LINE = 8
STAGES = {"GLCompute": "compute", "Vertex": "vertex", "Fragment": "fragment"}
# The other half of a graphics pipeline, and the feature that lets the stage write to a buffer.
PARTNERS = {
    "vertex": [
        "DEVICE_FEATURE vertexPipelineStoresAndAtomics",
        "SHADER fragment partner SPIRV-ASM",
        "OpCapability Shader",
        "OpMemoryModel Logical GLSL450",
        'OpEntryPoint Fragment %main "main"',
        "OpExecutionMode %main OriginUpperLeft",
        "%void = OpTypeVoid",
        "%signature = OpTypeFunction %void",
        "%main = OpFunction %void None %signature",
        "%start = OpLabel",
        "OpReturn",
        "OpFunctionEnd",
        "END",
    ],
    "fragment": ["DEVICE_FEATURE fragmentStoresAndAtomics", "SHADER vertex partner PASSTHROUGH"],
}


class Inexpressible(Exception):
    """Why a finding has no script."""


class Expectation(NamedTuple):
    element_type: str
    comparison: str  # What follows `EXPECT buffer`.


def unpack(data: bytes, element_type: str) -> list[str]:
    code = ELEMENT_CODES[element_type]
    padded = data + bytes(-len(data) % max(4, struct.calcsize(code)))
    values = [value for (value,) in struct.iter_unpack("<" + code, padded or bytes(8))]
    if not all(map(math.isfinite, values)):
        raise Inexpressible("Amber cannot write infinities or NaNs into a float buffer")
    return [repr(value) for value in values]


def expectation(place: Json) -> Expectation:
    """Compares only what is certain: an exact value, else a float within its bound, else a byte."""
    offset, size = place["byte_offset"], place["byte_size"]
    expected, actual, defined = (
        int(place[name], 16).to_bytes(8, "little")[:size]
        for name in ("expected_bits", "actual_bits", "defined_mask")
    )
    if place["tolerance"]:
        if size not in (4, 8):
            raise Inexpressible("the wrong value is an inexact 16-bit float")
        element_type = "float" if size == 4 else "double"
        value = unpack(expected, element_type)[0]
        return Expectation(element_type, f"IDX {offset} TOLERANCE {place['tolerance']} EQ {value}")
    if size % 4 == offset % 4 == 0 and defined == b"\xff" * size:
        return Expectation("uint32", f"IDX {offset} EQ {' '.join(unpack(expected, 'uint32'))}")
    for i in reversed(range(size)):
        if defined[i] == 0xFF and expected[i] != actual[i]:
            return Expectation("uint8", f"IDX {offset + i} EQ {expected[i]}")
    raise Inexpressible("only single bits of the wrong value are defined")


def descriptor_types(module: list[Instruction]) -> dict[tuple[int, int], str]:
    """ "storage" or "uniform", by set and binding."""
    definitions = {instruction.result: instruction for instruction in module}
    decorations = {
        (item.operands[0], item.operands[1]): item.operands[2:]
        for item in module
        if item.opcode == "OpDecorate"
    }
    types = {}
    for variable in module:
        binding = decorations.get((variable.result, "Binding"))
        if variable.opcode != "OpVariable" or not binding:
            continue
        if variable.operands[1] == "UniformConstant":
            raise Inexpressible("the shader uses images or samplers")
        block = definitions[definitions[variable.operands[0]].operands[1]]
        if block.opcode != "OpTypeStruct":
            raise Inexpressible("the shader uses an array of buffers")
        is_uniform = variable.operands[1] == "Uniform" and (block.result, "Block") in decorations
        (descriptor_set,) = decorations.get((variable.result, "DescriptorSet"), ["0"])
        types[int(descriptor_set), int(binding[0])] = "uniform" if is_uniform else "storage"
    return types


def declare_buffer(name: str, element_type: str, data: bytes) -> list[str]:
    values = unpack(data, element_type)
    rows = (values[i : i + VALUES_PER_LINE] for i in range(0, len(values), VALUES_PER_LINE))
    lines = ["  " + " ".join(row) for row in rows]
    return [f"BUFFER {name} DATA_TYPE {element_type} DATA", *lines, "END"]


def buffer_name(resource: Json) -> str:
    return f"buffer_{resource['set']}_{resource['binding']}"


def bind_resources(
    witness: Json, module: list[Instruction], checked_type: str
) -> tuple[list[str], list[str]]:
    """The buffers' declarations, and the pipeline's lines that bind them."""
    types = descriptor_types(module)
    declarations, bindings = [], []
    for resource in witness["resources"]:
        data, slot = bytes.fromhex(resource["hex"]), (resource["set"], resource["binding"])
        if resource["memory"]:
            raise Inexpressible("the shader's buffers overlap")
        if resource["kind"] == "push-constants":
            declarations += declare_buffer("constants", "uint32", data)
            bindings.append("  BIND BUFFER constants AS push_constant")
        elif resource["kind"] == "buffer" and slot in types:
            name = buffer_name(resource)
            is_checked = name == buffer_name(witness["buffer"])
            declarations += declare_buffer(name, checked_type if is_checked else "uint32", data)
            bindings.append(
                f"  BIND BUFFER {name} AS {types[slot]} DESCRIPTOR_SET {slot[0]} BINDING {slot[1]}"
            )
    return declarations, bindings


def stage_and_name(finding: Finding, module: list[Instruction]) -> tuple[str, str]:
    entry_points = [item.operands for item in module if item.opcode == "OpEntryPoint"]
    named = [operands for operands in entry_points if operands[2] == f'"{finding.entry_point}"']
    model, _, name = (named or entry_points)[0][:3]
    if model not in STAGES:
        raise Inexpressible("it is no compute, vertex or fragment shader")
    if model != "GLCompute" and not finding.amber:
        raise Inexpressible("the stage's inputs and outputs cannot go through a buffer")
    return STAGES[model], name


def attach_shader(name: str, witness: Json) -> str:
    if not re.fullmatch(r'"\w+"', name):
        raise Inexpressible("Amber cannot spell the entry point's name")
    line = f"  ATTACH shader ENTRY_POINT {name[1:-1]}" if name != '"main"' else "  ATTACH shader"
    for resource in witness["resources"]:
        if resource["kind"] == "specialization":
            values = unpack(bytes.fromhex(resource["hex"]), "uint32")
            if len(values) > 1:
                raise Inexpressible("Amber has no 64-bit specialisation constants")
            line += f" SPECIALIZE {resource['binding']} AS uint32 {values[0]}"
    return line


def declare_shader(stage: str, text: str, module: list[Instruction]) -> list[str]:
    body = assembly.without_header(text).rstrip("\n")
    if re.search(r"^\s*END\b", body, re.MULTILINE):
        raise Inexpressible("a string in the shader would end Amber's SHADER block")
    capabilities = [item.operands[0] for item in module if item.opcode == "OpCapability"]
    features = sorted({FEATURES[name] for name in capabilities if name in FEATURES})
    heading = f"SHADER {stage} shader SPIRV-ASM TARGET_ENV spv{assembly.version(text)}"
    return [*(f"DEVICE_FEATURE {name}" for name in features), heading, body, "END"]


def shader_and_passes(finding: Finding) -> tuple[str, list[str]]:
    """Amber runs spirv-opt itself, but compiles HLSL with another compiler than ours."""
    if finding.amber:
        return finding.amber["shader"], finding.amber["passes"]
    if finding.language == "spirv" and finding.passes:
        return finding.shader, finding.passes
    if finding.blames_a_pass:
        return finding.before, finding.passes[-1:] or [finding.culprit]
    return finding.after, []


def script(finding: Finding) -> str:
    text, passes = shader_and_passes(finding)
    witness = finding.amber.get("witness", finding.witness)
    if "ClspvReflection" in text:
        raise Inexpressible("Amber does not read a module's reflection")
    if not text or "buffer" not in witness:
        raise Inexpressible("the difference is not in a buffer")
    if any(len(flag.split()) != 1 for flag in passes):
        raise Inexpressible("Amber cannot pass an argument with a space to spirv-opt")
    if any(witness.get("base_workgroup", [])):
        raise Inexpressible("Amber's dispatches start at the first workgroup")
    module = assembly.parse(text)
    stage, name = stage_and_name(finding, module)
    expected = expectation(witness["buffer"])
    declarations, bindings = bind_resources(witness, module, expected.element_type)
    settings = [attach_shader(name, witness)]
    if passes:
        settings += ["  SHADER_OPTIMIZATION shader", *(f"    {flag}" for flag in passes), "  END"]
    shaders = [*declare_shader(stage, text, module), *PARTNERS.get(stage, [])]
    if stage == "compute":
        kind, work = "compute", " ".join(map(str, [*witness["workgroups"], 1, 1, 1][:3]))
    else:
        kind, work = "graphics", "DRAW_RECT POS 0 0 SIZE 1 1"
        settings += ["  ATTACH partner", "  FRAMEBUFFER_SIZE 1 1"]
    if size := witness.get("subgroup_size"):
        shaders.insert(0, f"# The expected value is that for subgroups of {size} invocations.")
    parts = [
        ["#!amber", *shaders],
        declarations,
        [f"PIPELINE {kind} pipeline", *settings, *bindings, "END"],
        [f"RUN pipeline {work}", f"EXPECT {buffer_name(witness['buffer'])} {expected.comparison}"],
    ]
    return "\n\n".join("\n".join(part) for part in parts) + "\n"
