#!/usr/bin/env python3
"""Lints each project with no flags, and prints its share of checked arguments and its findings, in Markdown."""

import argparse
import json
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

LEVELS = ["error", "warning", "advice"]


@dataclass(frozen=True)
class Finding:
    file: Path
    line: int
    level: str
    rule: str
    message: str = field(compare=False)


@dataclass(frozen=True)
class Report:
    findings: list[Finding]
    unmatched: set[tuple[Path, int]]
    files: int
    sites: int
    matched: int


def document_of(cllint: Path, folder: Path, *arguments: str) -> dict[str, Any]:
    result = subprocess.run([cllint.resolve(), "--format", "json", "--fail-on", "never", *arguments],
                            cwd=folder, capture_output=True, text=True, errors="replace")
    if result.returncode != 0:
        sys.exit(f"cllint ended with status {result.returncode} on {folder}:\n{result.stderr}")
    document: dict[str, Any] = json.loads(result.stdout)
    return document


def lint(cllint: Path, folder: Path, *options: str) -> Report:
    """The report for a folder, with absolute paths."""
    document = document_of(cllint, folder, *options, ".")
    coverage = document["coverage"]
    findings = [Finding((folder / place["file"]).resolve(), place["line"], found["severity"], found["rule"],
                        found["message"]) for found in document["diagnostics"]
                for place in [found, *(note for note in found["notes"] if note.get("role") == "repeat")]]
    unmatched = {((folder / gap["file"]).resolve(), gap["line"])
                 for gap in coverage["gaps"] if gap["kind"] == "arg-unmatched"}
    return Report(findings, unmatched, coverage["files"], coverage["arguments"], coverage["arguments_checked"])


def share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / whole:.0%})" if whole else "-"


def print_table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in [heads, ["---"] * len(heads), *rows]:
        print("| " + " | ".join(map(str, row)) + " |")
    print()


def project_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("projects", metavar="PROJECT", type=Path, nargs="+", help="a folder of source code")
    parser.add_argument("--cllint", type=Path, default=Path(__file__).resolve().parents[1] / "build/bin/cllint",
                        help="the program to measure (default: build/bin/cllint)")
    return parser


def summary(name: str, reports: Sequence[Report]) -> list[object]:
    levels = Counter(finding.level for report in reports for finding in report.findings)
    matched = share(sum(report.matched for report in reports), sum(report.sites for report in reports))
    return [name, sum(report.files for report in reports), matched, *(levels[level] for level in LEVELS)]


def main() -> None:
    parser = project_parser(__doc__)
    parser.add_argument("--list", action="store_true", help="also list every error and warning")
    options = parser.parse_args()

    reports = [lint(options.cllint, project) for project in options.projects]
    rows = [summary(project.resolve().name, [report]) for project, report in zip(options.projects, reports)]
    print_table(["project", "files", "arguments checked", *LEVELS], [*rows, summary("all", reports)])

    findings = [finding for report in reports for finding in report.findings]
    counts = Counter((finding.rule, finding.level) for finding in findings)
    rules = sorted({rule for rule, _ in counts})
    print_table(["rule", *LEVELS], [[rule, *(counts[rule, level] for level in LEVELS)] for rule in rules])
    for found in findings:
        if options.list and found.level != "advice":
            print(f"{found.file}:{found.line}: {found.level}[{found.rule}]: {found.message}")


if __name__ == "__main__":
    main()
