"""report.md: one finding, ready to paste into an issue of the tool's project."""

import struct

from . import amber, assembly, regression, shell
from .finding import Finding, Json
from .markdown import code, fenced, printable, prose
from .projects import Form, is_deprecated, private_way, project_of

LONGEST_TITLE = 140
MOST_LOG_LINES = 40
MOST_INPUT_WORDS = 64
PRIVATE_NOTICE = (
    "Report this privately. It is a memory-safety error, so it may be exploitable. Do not use the "
    "public issue tracker, but "
)
SUSPECTS_NOTES = {
    "coverage": "The failing case runs these lines, and few of its passing neighbours do.",
    "stack": "These come from the stack, not from coverage.",
    "rewrite": "These come from what the pass rewrote. Only a toolchain that is linked in with "
    "coverage gives functions and lines.",
}
DEPRECATED_NOTICE = (
    "glslang's HLSL front end has been deprecated since April 2026 and takes no more bug reports. "
    "This finding is for those who still ship it."
)


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 3] + "..."


def notices(finding: Finding) -> list[str]:
    """What a reader must know before filing it."""
    texts = [PRIVATE_NOTICE + private_way(project_of(finding))] if finding.memory_unsafe else []
    if is_deprecated(finding):
        texts.append(DEPRECATED_NOTICE)
    return texts


def heading(finding: Finding) -> list[str]:
    words = shorten(finding.title, LONGEST_TITLE).split()
    project = project_of(finding)
    title = "# " + (project.title_prefix if project else "") + " ".join(map(prose, words))
    parts = [title, *(f"> **Note.** {text}" for text in notices(finding))]
    if project and not notices(finding):
        parts.append(f"<!-- For {project.tracker} -->")
    if finding.status == "fixed":
        parts.append(f"> **Fixed:** {prose(finding.confirmation)}.")
    elif not finding.confirmed_by:
        parts.append(f"> **Unconfirmed:** {prose(finding.confirmation)}.")
    return parts


def versions(finding: Finding) -> list[str]:
    build = f", built with {code('-fsanitize=' + finding.sanitizers)}" if finding.sanitizers else ""
    lines = [f"- Found with {prose(finding.toolchain)}{build}."]
    if finding.compiler_release:
        lines.insert(0, f"- {prose(finding.compiler)}: {prose(finding.compiler_release)}.")
    if finding.confirmed_by:
        lines.append(f"- Confirmed: {prose(finding.confirmation)}.")
    for release in finding.releases:
        lines.append(f"- {prose(release['toolchain'])}: {prose(release['status'])}.")
    return ["## Versions", "\n".join(lines)]


def users_steps(finding: Finding) -> list[str]:
    reproducer = finding.users_reproducer
    if not reproducer:
        return []
    origin = "from source, " if finding.source_reproducer else ""
    recipes = ", ".join(code(recipe) for recipe in finding.reach)
    return [
        f"## Steps to reproduce {origin}under {code(' '.join(reproducer['passes']))}",
        f"It shows under {recipes}. Paste this into a shell.",
        fenced(shell.script(finding, reproducer), "sh"),
        prose(reproducer["reason"]),
    ]


def describe_suspect(suspect: Json) -> str:
    place = f" at {suspect['file']}:{suspect.get('line', 0)}" if suspect.get("file") else ""
    return f"{suspect.get('function', '')}{place}"


def suspects(finding: Finding) -> list[str]:
    if not finding.suspects:
        return []
    lines = [f"1. {code(describe_suspect(suspect))}" for suspect in finding.suspects]
    return ["## Suspects", SUSPECTS_NOTES.get(finding.suspects_from, ""), "\n".join(lines)]


def description(finding: Finding) -> list[str]:
    parts = [prose(finding.reason)] if finding.reason else []
    if finding.known_as:
        cause = prose(finding.known_cause.replace("`", ""))
        parts.append(f"wringer has it on record as {code(finding.known_as)}.")
        parts[-1] += f" The likely cause, which is model-labelled: {cause}"
    return parts


def steps(finding: Finding) -> list[str]:
    parts = []
    title = "## The smallest case" if finding.users_reproducer else "## Steps to reproduce"
    if not shell.shows_the_shader(finding):
        parts += ["## Shader", fenced(printable(finding.shader))]
    introduction = f"Paste this into a shell. The shader has {finding.size} "
    introduction += prose(finding.size_unit)
    is_reduced = finding.original_size > finding.size
    introduction += f", reduced from {finding.original_size}." if is_reduced else "."
    return [*parts, title, introduction, fenced(shell.script(finding), "sh")]


def describe_resource(resource: Json) -> str:
    data = bytes.fromhex(resource["hex"])
    words = [word for (word,) in struct.iter_unpack("<I", data + bytes(-len(data) % 4))]
    values = [str(word) if word < 0x10000 else hex(word) for word in words[:MOST_INPUT_WORDS]]
    if len(words) > MOST_INPUT_WORDS:
        values.append(f"... ({len(words)} words)")
    name = resource["kind"]
    if name in ("buffer", "image"):
        name += f" {resource['set']}:{resource['binding']}"
        name += f"[{resource['array_element']}]" if resource["array_element"] else ""
    elif name != "push-constants":
        name += f" {resource['binding']}"
    return f"{name}: {' '.join(values)}"


def describe_witness(witness: Json) -> str:
    lines = [f"{name + ':':9} {witness.get(name, '')}" for name in ("place", "expected", "actual")]
    inputs = [describe_resource(resource) for resource in witness.get("resources", [])]
    if any(count != 1 for count in witness.get("workgroups", [])):
        inputs.append(f"workgroups: {' '.join(map(str, witness['workgroups']))}")
    if inputs:
        lines += ["", "input, as 32-bit words:", *(f"  {line}" for line in inputs)]
    return "\n".join(lines)


def log_excerpt(finding: Finding) -> str:
    return "\n".join(finding.log.strip().splitlines()[:MOST_LOG_LINES])


def stack(finding: Finding) -> str:
    return "\n".join(f"#{depth} {frame}" for depth, frame in enumerate(finding.frames))


def evidence(finding: Finding) -> list[str]:
    parts = []
    if finding.rule:
        parts += ["## The rule", f"{prose(finding.rule_source)}. {prose(finding.rule)}"]
    if finding.witness:
        parts += ["## Expected and actual", fenced(printable(describe_witness(finding.witness)))]
    if log_excerpt(finding):
        parts += ["## Message", fenced(printable(log_excerpt(finding)))]
    if finding.frames:
        parts += ["## Stack", fenced(printable(stack(finding)))]
    difference = assembly.difference(finding.before, finding.after)
    if difference:
        parts += [f"## What {code(finding.culprit)} changed", fenced(printable(difference), "diff")]
    return parts


def folded(summary: str, parts: list[str]) -> list[str]:
    return [f"<details><summary>{summary}</summary>", *parts, "</details>"]


def regression_section(finding: Finding, test: str) -> list[str]:
    remarks = ["For the pass's file in `test/opt`."]
    if regression.is_about_meaning(finding):
        remarks.append("The checks ask that the code stay as it was: adjust them to the fix.")
    if len(finding.passes) > 1:
        remarks.append(
            "The module is the one that the earlier passes made. If the test passes without a "
            "fix, the bug needs an analysis that they left behind."
        )
    return folded("Regression test", [" ".join(remarks), fenced(printable(test), "cpp")])


def amber_section(finding: Finding, script: str) -> list[str]:
    remark = "Run it with `amber`. Its expectation fails"
    if "  SHADER_OPTIMIZATION" in script:
        remark += ", and holds without the `SHADER_OPTIMIZATION` block."
    elif not finding.witness:
        remark += " on this driver."
    else:
        remark += ": the shader is the compiler's output, and the value is what the source means."
    if "PIPELINE graphics" in script:
        remark += " The stage's inputs and outputs go through the last buffer."
    return folded("Amber script", [remark, fenced(printable(script), "amber")])


def extras(finding: Finding, files: dict[str, str]) -> list[str]:
    """Adds to `files` those that are useful on their own."""
    parts = suspects(finding)
    if finding.kind == "miscompile":
        try:
            files["reproduce.amber"] = amber.script(finding)
            parts += amber_section(finding, files["reproduce.amber"])
        except amber.Inexpressible as reason:
            parts.append(f"There is no Amber script, because {reason}.")
    if test := regression.test(finding):
        files["regression_test.cpp"] = test
        parts += regression_section(finding, test)
    return parts


def fill(form: Form, contents: dict[str, list[str]]) -> list[str]:
    if not form:
        return [part for parts in contents.values() for part in parts]
    filled = []
    for title, names in form:
        parts = [part for name in names for part in contents[name]]
        if parts:
            filled += [f"## {title}", *("##" * part.startswith("## ") + part for part in parts)]
    return filled


def render_files(finding: Finding) -> dict[str, str]:
    """report.md, and those of its parts that are useful as files, by name."""
    files: dict[str, str] = {}
    contents = {
        "description": description(finding),
        "steps": [*users_steps(finding), *steps(finding)],
        "evidence": evidence(finding),
        "versions": versions(finding),
        "extras": extras(finding, files),
    }
    project = project_of(finding)
    parts = [*heading(finding), *fill(project.form if project else (), contents)]
    parts.append(f"Found by wringer. Signature: {code(finding.signature)}")
    if finding.other_signatures:
        parts.append(f"Its other cases have: {', '.join(map(code, finding.other_signatures))}")
    return {**files, "report.md": "\n\n".join(parts) + "\n"}
