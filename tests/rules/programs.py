"""The annotated programs in testdata/, and what their comments expect."""

import os
import re
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor

from support import TESTDATA, lint

INCLUDE = TESTDATA / "include"
HOST_SUFFIXES = {".c", ".cc", ".cpp", ".cxx"}
# "// error: a, b", "/* advice: a */" and "// error: a, warning: b".
COMMENT = re.compile(r"(?://|/\*)\s*((?:error|warning|advice):[a-z:, -]+)")


def is_lone_kernel(path):
    return path.suffix == ".cl" and not any(other.suffix in HOST_SUFFIXES and path.name in other.read_text("latin-1")
                                            for other in path.parent.glob("*.*"))


def programs(selected=()):
    """Each source file or sub-folder of a rule's folder, and each project. Names or paths select among them."""
    folders = [*sorted(TESTDATA.glob("rules/*/")), TESTDATA / "projects"]
    found = [path for folder in folders for path in sorted(folder.glob("*"))
             if path.is_dir() or path.suffix in HOST_SUFFIXES or is_lone_kernel(path)]
    return [path for path in found
            if not selected or any(f"/{word.strip('/')}/" in f"{path}/" for word in selected)]


def files_of(program):
    return sorted(path for path in program.rglob("*") if path.is_file()) if program.is_dir() else [program]


def expected(program):
    """The (file, line, level, rule) of each annotation."""
    findings = set()
    for path in files_of(program):
        for number, line in enumerate(path.read_bytes().decode("latin-1").split("\n"), 1):
            for comment in COMMENT.findall(line):
                for item in comment.split(","):
                    *words, rule = item.replace(":", " ").split()[:2] or [""]
                    if ":" in item:
                        level = words[0]
                    elif words or not rule:
                        break  # prose follows
                    findings.add((str(path), number, level, rule))
    return findings


def lint_program(program, *options):
    return lint("-j1", "-I", INCLUDE, *options, program, cwd="/")


def run_on_each(check, choose=list):
    """Runs `check` on the programs that the command line selects, side by side, as one test for each."""
    chosen = choose(programs(sys.argv[1:]))
    assert chosen, "no program is selected"
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        suite = unittest.TestSuite(
            unittest.FunctionTestCase(pool.submit(check, program).result, description=str(program))
            for program in chosen)
        sys.exit(not unittest.TextTestRunner().run(suite).wasSuccessful())
