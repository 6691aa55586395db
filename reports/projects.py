"""Where each tool's project takes reports, and the form that it asks for."""

from dataclasses import dataclass

from .finding import Finding

# The headings of an issue template, each with the parts of a report that go under it.
Form = tuple[tuple[str, tuple[str, ...]], ...]

KHRONOS = "https://github.com/KhronosGroup"
CHROMIUM_SECURITY = "https://www.chromium.org/Home/chromium-security/reporting-security-bugs"


@dataclass(frozen=True)
class Project:
    name: str
    tools: tuple[str, ...]
    tracker: str
    private: str = ""  # Where memory errors go; empty if the project names no place.
    form: Form = ()  # Empty if it asks only for a title, a case and the commands.
    title_prefix: str = ""


SPIRV_TOOLS = Project(
    "SPIRV-Tools",
    ("spirv-opt", "spirv-val", "spirv-as", "spirv-dis", "spirv-link", "spirv-objdump"),
    f"{KHRONOS}/SPIRV-Tools/issues",
    f"{KHRONOS}/SPIRV-Tools/security/advisories/new",
)
PROJECTS = (
    SPIRV_TOOLS,
    Project(
        "glslang",
        ("glslang",),
        f"{KHRONOS}/glslang/issues",
        f"{KHRONOS}/glslang/security/advisories/new",
    ),
    Project(
        "LLVM",
        ("clang", "clang-builtins", "clang-opencl"),
        "https://github.com/llvm/llvm-project/issues",
        "https://github.com/llvm/llvm-security-repo/security/advisories/new",
    ),
    Project("SPIRV-LLVM-Translator", ("llvm-spirv",), f"{KHRONOS}/SPIRV-LLVM-Translator/issues"),
    Project(
        "SPIRV-Cross", ("spirv-cross-glsl", "spirv-cross-hlsl"), f"{KHRONOS}/SPIRV-Cross/issues"
    ),
    Project("clspv", ("clspv",), "https://github.com/google/clspv/issues"),
    Project(
        "DXC",
        ("dxc",),
        "https://github.com/microsoft/DirectXShaderCompiler/issues",
        "https://msrc.microsoft.com/create-report",
        (
            ("Description", ("description",)),
            ("Steps to Reproduce", ("steps",)),
            ("Actual Behavior", ("evidence", "extras")),
            ("Environment", ("versions",)),
        ),
        "[SPIR-V] ",
    ),
    Project(
        "wgpu",
        ("naga",),
        "https://github.com/gfx-rs/wgpu/issues",
        "https://github.com/gfx-rs/wgpu/blob/trunk/SECURITY.md",
        (
            ("Description", ("description",)),
            ("Repro steps", ("steps",)),
            ("Expected vs observed behavior", ("evidence",)),
            ("Extra materials", ("extras",)),
            ("Platform", ("versions",)),
        ),
    ),
    Project(
        "Mesa",
        ("lavapipe",),
        "https://gitlab.freedesktop.org/mesa/mesa/-/issues",
        form=(
            ("System information", ("versions",)),
            ("Describe the issue", ("description", "steps", "evidence")),
            ("Any extra information", ("extras",)),
        ),
    ),
    Project("Tint", ("tint",), "https://crbug.com/tint", CHROMIUM_SECURITY),
    Project("SwiftShader", ("swiftshader",), "https://g.co/swiftshaderbugs", CHROMIUM_SECURITY),
    Project(
        "IGC",
        ("igc",),
        "https://github.com/intel/intel-graphics-compiler/issues",
        "https://www.intel.com/security",
    ),
    Project("vkd3d", ("vkd3d",), "https://gitlab.winehq.org/wine/vkd3d"),
)


def project_of(finding: Finding) -> Project | None:
    """None for a user's own compiler."""
    if finding.blames_a_pass:
        return SPIRV_TOOLS
    # A culprit "A or B" is the compiler under test, and the way back to SPIR-V.
    tool = finding.culprit.partition(" or ")[0]
    return next((project for project in PROJECTS if tool in project.tools), None)


def is_deprecated(finding: Finding) -> bool:
    return finding.language == "hlsl" and finding.culprit.startswith("glslang")


def private_way(project: Project | None) -> str:
    if project and project.private:
        return f"follow {project.private}"
    return "ask the maintainers for a private channel"
