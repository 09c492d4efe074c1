#!/usr/bin/env python3
"""Plants one mistake at a time in a copy of each project, and counts those that cllint finds.

A mistake is found when a rule that fits it gives a finding that the unchanged project does not get. The sites
are the direct calls in function bodies; calls in the definition of a macro are left alone.
"""

import argparse
import glob
import random
import re
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from corpus import Finding, Report, lint, print_table, project_parser, share
from mutate_counted import plant_at_counted
from mutate_kinds import KINDS, RELEASE, SET_ARG, Kind, Outcome, is_whole, waiting_functions
from mutate_source import Call, Edit, sources_in

USES_OPENCL = re.compile(r"(?:\b|_)cl[A-Z]\w+\s*\(|\bcl::")
HAS_MAIN = re.compile(r"\bmain\s*\(")
# The files of the bindings themselves, which some projects carry.
BINDINGS = {"cl.hpp", "cl2.hpp", "opencl.hpp"}
# Earns a finding wherever the preprocessor leaves it in, whether or not a path gets there.
PROBE, PROBE_RULE = "((void)(*(cl_mem *)0 + 1), ", "handle-arithmetic"


@dataclass(frozen=True)
class Trial:
    kind: Kind
    place: str
    is_checked: bool  # its kernel is known, or for a mistake on one path, the plain mistake is found there
    levels: set[str]  # of the findings that it earned


class Project:
    """A copy of a project, and what cllint says of it unchanged."""

    def __init__(self, cllint: Path, original: Path, scratch: Path) -> None:
        self.cllint, self.original, self.cache_folder = cllint, original, scratch / "cache"
        self.root = shutil.copytree(original, scratch / "project", symlinks=True, ignore=shutil.ignore_patterns(".git"))
        sources = sources_in(self.root)
        self.programs = sorted({source.path.parent for source in sources if HAS_MAIN.search(source.text)})
        self.sources = [source for source in sources
                        if USES_OPENCL.search(source.text) and source.path.name not in BINDINGS]
        self.waiting = waiting_functions(self.sources)
        self.unchanged = cache(self.lint)
        self.lines_read = self.probe()

    def lint(self, left_out: tuple[Path, ...]) -> Report:
        excludes = [f"--exclude={glob.escape(str(folder))}/" for folder in left_out]
        return lint(self.cllint, self.root, f"--cache-dir={self.cache_folder}", *excludes)

    def calls(self, names: str) -> list[Call]:
        return [call for source in self.sources for call in source.calls(names) if is_whole(call)]

    def probe(self) -> set[tuple[Path, int]]:
        """The lines of the calls that are compiled."""
        for source in self.sources:
            firsts = [call.arguments[0] for call in source.calls("|".join(kind.calls for kind in KINDS))]
            source.save([Edit(first.begin, first.begin, PROBE) for first in firsts] +
                        [Edit(first.end, first.end, ")") for first in firsts])
        findings = self.lint(()).findings
        for source in self.sources:
            source.save([])
        return {(found.file, found.line) for found in findings if found.rule == PROBE_RULE}

    def unneeded_folders(self, file: Path) -> tuple[Path, ...]:
        """The folders of the other programs, if leaving them out changes nothing that is said of the file."""
        def results(report: Report) -> tuple[set[Finding], set[int]]:
            return ({found for found in report.findings if found.file == file},
                    {line for path, line in report.unmatched if path == file})

        if not any(file.is_relative_to(folder) for folder in self.programs):
            return ()
        others = tuple(folder for folder in self.programs if not file.is_relative_to(folder))
        return others if results(self.unchanged(others)) == results(self.unchanged(())) else ()

    def is_reported(self, kind: Kind, call: Call) -> bool:
        # A leak is reported where its object is made.
        handle = f"'{call.arguments[0].text}'" if kind.calls == RELEASE else None
        return any(found.line in call.lines or (handle and handle in found.message)
                   for found in self.unchanged(()).findings
                   if found.file == call.source.path and found.rule in kind.rules)

    def edits(self, kind: Kind, call: Call) -> Outcome:
        if not is_among(call, self.lines_read) and call.source.is_conditional(call.whole.begin):
            return "an #if leaves it out"
        if self.is_reported(kind, call):
            return "it is reported as it is"
        return kind.plant(call, self.waiting)

    def attempt(self, kind: Kind, call: Call, edits: list[Edit]) -> Trial:
        source = call.source
        left_out = self.unneeded_folders(source.path)
        before = set(self.unchanged(left_out).findings)
        source.save(edits)
        new = set(self.lint(left_out).findings) - before
        source.save([])
        place = f"{self.original / source.path.relative_to(self.root)}:{call.lines[0]}"
        return Trial(kind, place, self.is_checked(kind, call), {found.level for found in new if found.rule in kind.rules})

    def is_checked(self, kind: Kind, call: Call) -> bool:
        if kind.plain:
            edits = kind.plain.plant(call, self.waiting)
            return not isinstance(edits, str) and bool(self.attempt(kind.plain, call, edits).levels)
        return (kind.calls == SET_ARG and is_among(call, self.lines_read)
                and not is_among(call, self.unchanged(()).unmatched))


def is_among(call: Call, lines: set[tuple[Path, int]]) -> bool:
    return any((call.source.path, line) in lines for line in call.lines)


def trials_of(project: Project, kind: Kind, sample: int, seed: int,
              excluded: Counter[tuple[str, str]]) -> Iterator[Trial]:
    outcomes = [(call, project.edits(kind, call)) for call in project.calls(kind.calls)]
    excluded.update((kind.name, reason) for _, reason in outcomes if isinstance(reason, str))
    mutants = [(call, edits) for call, edits in outcomes if not isinstance(edits, str)]
    random.Random(f"{seed} {kind.name}").shuffle(mutants)
    return (project.attempt(kind, call, edits) for call, edits in mutants[:sample])


def score(name: str, trials: list[Trial]) -> list[object]:
    checked = [trial for trial in trials if trial.is_checked]
    found = [share(sum(bool(trial.levels) for trial in group), len(group)) for group in (trials, checked)]
    return [name, *found, sum(trial.levels == {"advice"} for trial in trials)]


def print_results(trials: list[Trial], excluded: Counter[tuple[str, str]]) -> None:
    rows = [score(kind.name, [trial for trial in trials if trial.kind is kind]) for kind in KINDS]
    plain = [trial for trial in trials if not trial.kind.plain]
    rows.append(score("all in arguments", [trial for trial in plain if trial.kind.calls == SET_ARG]))
    rows.append(score("all others", [trial for trial in plain if trial.kind.calls != SET_ARG]))
    rows.append(score("all on one path", [trial for trial in trials if trial.kind.plain]))
    print_table(["mistake", "found", "found at checked sites", "found as advice only"], rows)
    print_table(["mistake", "not planted because", "sites"], [[*key, count] for key, count in sorted(excluded.items())])


def check_the_count(options: argparse.Namespace) -> None:
    tallies = []
    for original in options.projects:
        with tempfile.TemporaryDirectory() as scratch:
            tallies.append(plant_at_counted(options.cllint, original, options.counted, Path(scratch).resolve(),
                                            options.sample, options.seed))
    print_table(["project", "arguments checked", "mistakes found", "of them, planted in the kernel"],
                [[original.name, tally.checked, share(tally.found_in_host + tally.found_in_kernel, tally.planted),
                  tally.found_in_kernel] for original, tally in zip(options.projects, tallies)])
    for place in (place for tally in tallies for place in tally.missed if options.misses):
        print(place)


def main() -> None:
    parser = project_parser(__doc__)
    parser.add_argument("--sample", type=int, default=10, help="mistakes of each kind in each project (default: 10)")
    parser.add_argument("--seed", type=int, default=1, help="chooses the sample (default: 1)")
    parser.add_argument("--kind", action="append", choices=[kind.name for kind in KINDS], help="plant only this")
    parser.add_argument("--misses", action="store_true", help="list the mistakes that were not found")
    parser.add_argument("--counted", nargs="?", const=".", metavar="PATH",
                        help="plant only at the arguments that are counted as checked, under this path of each project")
    options = parser.parse_args()
    if options.counted:
        return check_the_count(options)

    trials: list[Trial] = []
    excluded: Counter[tuple[str, str]] = Counter()
    for original in options.projects:
        print(f"planting in {original}", file=sys.stderr)
        with tempfile.TemporaryDirectory() as scratch:
            project = Project(options.cllint, original, Path(scratch).resolve())
            for kind in KINDS:
                if not options.kind or kind.name in options.kind:
                    trials += trials_of(project, kind, options.sample, options.seed, excluded)
    print_results(trials, excluded)
    for trial in trials:
        if options.misses and not trial.levels:
            print(f"{trial.place}: {trial.kind.name}{' at a checked site' if trial.is_checked else ''}")


if __name__ == "__main__":
    main()
