"""The shell commands that create a finding's files and show its bug."""

import base64
import posixpath
import shlex

from .finding import Finding, Json

# So that pasting an endless loop does not take the reader's machine down.
TIME_LIMIT = "timeout 30"
MEMORY_LIMIT = "ulimit -v 4000000"


def here_document(command: str, text: str) -> list[str]:
    end = "EOF"
    while end in text:
        end += "_"
    return [f"{command} <<'{end}'", text.removesuffix("\n"), end]


def create_file(file: Json) -> list[str]:
    folder = posixpath.dirname(file["name"])
    lines = [f"mkdir -p {shlex.quote(folder)}"] if folder else []
    name = shlex.quote(file["name"])
    if "text" in file:
        return lines + here_document(f"cat > {name}", file["text"])
    encoded = base64.encodebytes(bytes.fromhex(file["hex"])).decode()
    return lines + here_document(f"base64 -d > {name}", encoded)


def run_command(finding: Finding, command: Json, is_last: bool) -> list[str]:
    line = shlex.join(command["arguments"])
    if is_last and finding.kind in ("hang", "out-of-memory"):
        line = f"{TIME_LIMIT} {line}"
        # AddressSanitizer cannot start under a limit on the address space.
        if "address" not in finding.sanitizers:
            line = f"({MEMORY_LIMIT}; {line})"
    remark = " ".join(command["remark"].split())
    return [f"# {remark}", line] if remark else [line]


def script(finding: Finding, reproducer: Json | None = None) -> str:
    """For the reduced case, unless another of the finding's reproducers is given."""
    files = reproducer["files"] if reproducer else finding.files
    commands = reproducer["commands"] if reproducer else finding.commands
    lines = [line for file in files for line in create_file(file)]
    for command in commands:
        lines += run_command(finding, command, command is commands[-1])
    return "\n".join(lines)


def shows_the_shader(finding: Finding) -> bool:
    return all("text" in file for file in finding.files)
