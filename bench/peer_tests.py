#!/usr/bin/env python3
"""Runs the tests of two other checkers under cldiag --run --sanitize, on a CPU device, and lists where the verdicts differ.

Usage: peer_tests.py BIN_FOLDER CLARMOR OCLGRIND

CLARMOR is a checkout of github.com/ROCm/clARMOR, and OCLGRIND one of github.com/jrprice/Oclgrind. Oclgrind's tests are
kernels with a .sim file, which simulate.py launches.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from outside import RULES

OCLGRIND_GROUPS = "alignment async_copy atomics barrier data-race memcheck".split()
FAULTS = {*RULES, "transfer-size", "image-format", "access-flags"}


class Case(NamedTuple):
    name: str
    folder: Path
    command: list[str]
    is_faulty: bool


def clarmor_cases(checkout: Path, scratch: Path) -> Iterator[Case]:
    common = checkout / "tests/common_include"
    for folder in sorted(path.parent for path in checkout.glob("tests/*/test_*.c")):
        program = scratch / folder.name
        subprocess.run(["cc", "-g", "-w", "-D_GNU_SOURCE", "-DCL_TARGET_OPENCL_VERSION=200", '-DOUTPUT_FILE_NAME="log"',
                        "-DEXPECTED_ERRORS=0", "-Ddet_fprintf=fprintf", f"-I{common}", f"-I{next(checkout.rglob('cl_err.h')).parent}",
                        *folder.glob("*.c"), *common.glob("*.c"), *checkout.rglob("cl_err.c"),
                        "-o", program, "-lOpenCL", "-lm", "-ldl"], check=True)
        yield Case(folder.name, scratch, [str(program), "-t", "cpu"], not folder.name.startswith("good"))


def oclgrind_cases(checkout: Path) -> Iterator[Case]:
    launcher = [os.environ.get("PYTHON", "/usr/bin/python3"), str(Path(__file__).resolve().with_name("simulate.py"))]
    for group in OCLGRIND_GROUPS:
        for path in sorted(checkout.glob(f"tests/kernels/{group}/*.sim")):
            is_faulty = bool(re.search("^ERROR", path.with_suffix(".ref").read_text(), re.M))
            yield Case(f"{group}/{path.stem}", path.parent, [*launcher, path.name], is_faulty)


def agrees(cldiag: Path, case: Case, report: Path) -> bool:
    done = subprocess.run([cldiag, "--run", "--sanitize", "--format", "json", "--output", report, "--", *case.command],
                          cwd=case.folder, capture_output=True, text=True, errors="replace")
    document = json.loads(report.read_text())
    found = sorted({d["rule"] for d in document["diagnostics"] if d["rule"] in FAULTS and d["severity"] != "advice"})
    # A right program that never ran would agree for nothing.
    is_same = bool(found) == case.is_faulty and (case.is_faulty or document["run"].get("exit_status") == 0)
    if not is_same:
        print(f"{case.name}: {'faulty' if case.is_faulty else 'right'}; found {', '.join(found) or 'nothing'}; "
              f"{''.join(done.stderr.splitlines()[-1:])}", flush=True)
    return is_same


def main(tools: Path, clarmor: Path, oclgrind: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for name, cases in ("clARMOR", clarmor_cases(clarmor, scratch)), ("Oclgrind", oclgrind_cases(oclgrind)):
            verdicts = [(case.is_faulty, agrees(tools / "cldiag", case, scratch / "report.json")) for case in cases]
            faulty, right = ([same for is_faulty, same in verdicts if is_faulty == kind] for kind in (True, False))
            print(f"{name}: {sum(faulty)} of {len(faulty)} faulty are reported, and {sum(right)} of {len(right)} right ones pass")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*(Path(word).resolve() for word in sys.argv[1:]))
