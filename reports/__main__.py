"""usage: python3 -m reports all DIR | finding DIR/findings/ID"""

import os
import subprocess
import sys
from pathlib import Path

from . import issue, upstream
from .finding import Finding, load_finding, load_findings


def write_if_changed(path: Path, text: str) -> None:
    """Readers see the old text or the new, never a part."""
    data = text.encode("utf-8", errors="replace")
    if path.is_file() and path.read_bytes() == data:
        return
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(data)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_finding(finding: Finding) -> None:
    for name, text in issue.render_files(finding).items():
        write_if_changed(finding.folder / name, text)


def write_all(folder: Path) -> None:
    findings, problems = load_findings(folder)
    for finding in findings:
        try:
            write_finding(finding)
        except FileNotFoundError:
            pass  # A running campaign has replaced the folder, and written its report too.
    write_if_changed(folder / "upstream.md", upstream.render(findings))
    # Imported late: the page's libraries are slow to load, and Markdown must not need them.
    from . import page

    write_if_changed(folder / "report.html", page.render(folder, findings, problems))


def main(arguments: list[str]) -> int:
    if len(arguments) != 2 or arguments[0] not in ("all", "finding"):
        print(__doc__, file=sys.stderr)
        return 2
    try:
        if arguments[0] == "all":
            write_all(Path(arguments[1]))
        else:
            write_finding(load_finding(Path(arguments[1])))
    except ModuleNotFoundError as error:
        print(
            f"report.html needs Jinja2, matplotlib and Pygments, and {sys.executable} has no "
            f"{error.name}: install python3-jinja2, python3-matplotlib and python3-pygments, or "
            "set WRINGER_PYTHON",
            file=sys.stderr,
        )
        return 1
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
