#!/usr/bin/env python3
"""Lints projects just before and just after commits that fixed OpenCL bugs, and prints the share that is found.

A bug is found when its fix makes a finding go away that is near the bug's lines, or an error or a warning in
its file. A finding's notes count as its places too.
"""

import argparse
import csv
import io
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corpus import LEVELS, document_of, print_table, share

NEAR = 2
Finding = dict[str, Any]


@dataclass(frozen=True)
class Bug:
    """A row of the table. `lines` are in `file` before the fix; `static` is "yes" if the source alone shows the bug."""

    repo: str
    fix: str
    paths: str
    file: str
    lines: str
    kind: str
    static: str
    mistake: str

    def is_touched_by(self, finding: Finding) -> bool:
        spans = [[int(line) for line in span.split("-")] for span in self.lines.split(",")]
        lines = [place["line"] for place in [finding, *finding["notes"]] if place.get("file") == self.file]
        return any(finding["severity"] != "advice" or span[0] - NEAR <= line <= span[-1] + NEAR
                   for span in spans for line in lines)


def git(clone: Path, *arguments: str, given: bytes = b"") -> bytes:
    folder = clone / ".git" if (clone / ".git").is_dir() else clone
    result = subprocess.run(["git", "--git-dir", folder, *arguments], input=given, capture_output=True,
                            env={**os.environ, "GIT_NO_LAZY_FETCH": "1"})
    if result.returncode != 0:
        sys.exit(f"git {arguments[0]} failed in {clone}:\n{result.stderr.decode(errors='replace')}")
    return result.stdout


def write_tree(clone: Path, commit: str, paths: Sequence[str], folder: Path) -> None:
    """Unlike `git archive`, this passes over the large files that a partial clone lacks."""
    entries = [entry.split(maxsplit=3) for entry in git(clone, "ls-tree", "-rz", commit, "--", *paths).split(b"\0")]
    files = [(entry[2], os.fsdecode(entry[3])) for entry in entries if entry and entry[0].startswith(b"100")]
    contents = io.BytesIO(git(clone, "cat-file", "--batch", given=b"".join(blob + b"\n" for blob, _ in files)))
    for _, name in files:
        size = contents.readline().split()[-1]
        content = contents.read(int(size) + 1)[:-1] if size.isdigit() else None
        if content is not None and ".." not in Path(name).parts:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)


def findings_at(cllint: Path, clone: Path, commit: str, bug: Bug) -> list[Finding]:
    with tempfile.TemporaryDirectory() as folder:
        write_tree(clone, commit, bug.paths.split(), Path(folder))
        findings: list[Finding] = document_of(cllint, Path(folder), "--no-cache", ".")["diagnostics"]
        return findings


def identity(finding: Finding) -> tuple[str, str, str]:
    return finding["rule"], finding["file"], re.sub(r"\d+", "", finding["message"])


def cured_by_fix(cllint: Path, clone: Path, bug: Bug) -> Finding | None:
    """The gravest finding at the bug that its fix takes away."""
    before = findings_at(cllint, clone, bug.fix + "^", bug)
    near = [finding for finding in before if bug.is_touched_by(finding)]
    after = findings_at(cllint, clone, bug.fix, bug) if near else []
    gone = Counter(map(identity, before)) - Counter(map(identity, after))
    cured = [finding for finding in near if gone[identity(finding)]]
    cured.sort(key=lambda finding: LEVELS.index(finding["severity"]))
    return cured[0] if cured else None


def totals(name: str, results: Sequence[Finding | None]) -> list[object]:
    levels = [finding["severity"] for finding in results if finding]
    return [name, share(len(levels), len(results)), share(len(levels) - levels.count("advice"), len(results))]


def main() -> None:
    here = Path(__file__).resolve().parent
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", metavar="CLONES", type=Path,
                        help="a folder with a clone of each GitHub repository OWNER/NAME at OWNER+NAME/repo")
    parser.add_argument("words", metavar="WORD", nargs="*", help="only the rows that hold one of these")
    parser.add_argument("--table", type=Path, default=here / "history.tsv", help="the bugs (default: history.tsv)")
    parser.add_argument("--cllint", type=Path, default=here.parent / "build/bin/cllint",
                        help="the program to measure (default: build/bin/cllint)")
    options = parser.parse_args()

    with options.table.open() as file:
        bugs = [Bug(**row) for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
                if any(word in "\t".join(row.values()) for word in options.words or [""])]
    results: dict[Bug, Finding | None] = {}
    for bug in bugs:
        found = results[bug] = cured_by_fix(options.cllint, options.clones / bug.repo.replace("/", "+") / "repo", bug)
        verdict = f"{found['severity']}[{found['rule']}]" if found else "missed"
        print(bug.repo, bug.fix[:8], bug.kind, bug.static, verdict, sep="\t", flush=True)
    print()
    print_table(["bugs", "found", "as an error or a warning"],
                [totals("all", list(results.values())),
                 totals("plain from source", [found for bug, found in results.items() if bug.static == "yes"])])


if __name__ == "__main__":
    main()
