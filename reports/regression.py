"""A test for an optimiser finding, in the form of those in SPIRV-Tools' test/opt."""

import re

from . import assembly
from .finding import Finding

# Constructor arguments by flag, where `{}` is the flag's own argument.
CONSTRUCTOR_ARGUMENTS = {
    "--descriptor-array-scalar-replacement": "false, true",
    "--descriptor-composite-scalar-replacement": "true, false",
    "--descriptor-scalar-replacement": "true, true",
    "--eliminate-dead-input-components": "spv::StorageClass::Input, true",
    "--loop-fission=": "size_t{{{0}}}",
    "--loop-fusion=": "size_t{{{0}}}",
    "--loop-unroll-partial=": "false, {}",
    "--modify-maximal-reconvergence=": 'std::string("{}") == "add"',
    "--reduce-load-size": "0.9",
    "--reduce-load-size=": "{}",
    "--scalar-replacement": "100",
    "--scalar-replacement=": "{}",
    "--convert-to-sampled-image=": (
        '*ConvertToSampledImagePass::ParseDescriptorSetBindingPairsString("{}")'
    ),
    "--set-spec-const-default-value=": (
        '*SetSpecConstantDefaultValuePass::ParseDefaultValuesString("{}")'
    ),
    "--struct-packing=": '"{1}", StructPackingPass::ParsePackingRuleFromString("{2}")',
    "--switch-descriptorset=": "{1}, {2}",
}
OPTION_STATEMENTS = {
    "--before-hlsl-legalization": "ValidatorOptions()->before_hlsl_legalization",
    "--relax-logical-pointer": "ValidatorOptions()->relax_logical_pointer",
    "--relax-struct-store": "ValidatorOptions()->relax_struct_store",
    "--relax-block-layout": "ValidatorOptions()->relax_block_layout",
    "--scalar-block-layout": "ValidatorOptions()->scalar_block_layout",
    "--workgroup-scalar-block-layout": "ValidatorOptions()->workgroup_scalar_block_layout",
    "--uniform-buffer-standard-layout": "ValidatorOptions()->uniform_buffer_standard_layout",
    "--allow-localsizeid": "ValidatorOptions()->allow_localsizeid",
    "--skip-block-layout": "ValidatorOptions()->skip_block_layout",
    "--preserve-bindings": "OptimizerOptions()->preserve_bindings_",
    "--preserve-spec-constants": "OptimizerOptions()->preserve_spec_constants_",
}
MOST_CHECKS = 8


def constructor_arguments(finding: Finding) -> str:
    flags = [flag for flag in finding.passes if flag.partition("=")[0] == finding.culprit]
    name, equals, value = (flags[-1] if flags else finding.culprit).partition("=")
    value = re.sub(r"[^\w .:+-]", "", value)
    first, _, second = value.partition(":")
    pattern = CONSTRUCTOR_ARGUMENTS.get(name + equals)
    return ", " + pattern.format(value, first, second) if pattern else ""


def environment_constant(target_env: str) -> str:
    """vulkan1.1spv1.4 is SPV_ENV_VULKAN_1_1_SPIRV_1_4."""
    spelled = re.sub(r"^spv", "universal", target_env).replace("spv", "spirv")
    spelled = re.sub(r"^opencl(.*)embedded$", r"opencl embedded\1", spelled)
    return "SPV_ENV_" + "_".join(re.findall(r"[a-z]+|\d+", spelled)).upper()


def check_lines(finding: Finding) -> list[str]:
    """Effcee checks that today's output fails: what the pass took away stays, or what it added
    does not come, or else the order of the code is kept."""
    before, after = map(assembly.function_lines, (finding.before, finding.after))
    for directive, lines, others in (("CHECK", before, after), ("CHECK-NOT", after, before)):
        changed = [line for line in lines if line not in set(others) and '"' not in line]
        if changed:
            return [f"; {directive}: {line}" for line in changed[:MOST_CHECKS]]
    lines = before if before != after else list(map(str, assembly.parse(finding.before)))
    return [f"; CHECK: {line}" for line in lines if '"' not in line]


def raw_string(text: str) -> str:
    delimiter = ""
    while f'){delimiter}"' in text:
        delimiter += "x"
    return f'R"{delimiter}(\n{text.rstrip()}\n){delimiter}"'


def is_about_meaning(finding: Finding) -> bool:
    return finding.kind in ("miscompile", "introduced-ub")


def test(finding: Finding) -> str:
    """Empty where no single pass class is guilty."""
    if not finding.before or not re.fullmatch(r"\w+", finding.pass_class):
        return ""
    text = assembly.without_header(finding.before)
    if is_about_meaning(finding):
        text = "\n".join([*check_lines(finding), text])
        method, arguments = "SinglePassRunAndMatch", "/* do_validation = */ true"
    else:
        method = "SinglePassRunAndDisassemble"
        arguments = "/* skip_nop = */ true, /* do_validation = */ true"
    suite = finding.pass_class.removesuffix("Pass") + "RegressionTest"
    name = "".join(word.capitalize() for word in re.findall(r"[a-z]+", finding.kind))
    options = [OPTION_STATEMENTS[flag] for flag in finding.options if flag in OPTION_STATEMENTS]
    lines = [
        f"using {suite} = PassTest<::testing::Test>;",
        "",
        f"TEST_F({suite}, No{name}) {{",
        f"  const std::string text = {raw_string(text)};",
        "",
        f"  SetTargetEnv({environment_constant(finding.target_env)});",
        "  SetAssembleOptions(SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS);",
        *(f"  {option} = true;" for option in options),
        f"  {method}<{finding.pass_class}>(",
        f"      text, {arguments}{constructor_arguments(finding)});",
        "}",
    ]
    return "\n".join(lines) + "\n"
