"""What the script tests share: where things are, and how to run a tool on one real driver."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TESTDATA = ROOT / "testdata"
BUILD = Path(os.environ.get("BUILD_DIR", ROOT / "build"))
CLLINT = BUILD / "bin" / "cllint"
CLDIAG = BUILD / "bin" / "cldiag"
SANITIZED = os.environ.get("SANITIZED") == "1"
VENDORS = Path("/etc/OpenCL/vendors")
# ASan guesses where a loaded library, such as Z3, keeps its thread-local storage. A wrong guess crashes the leak check.
ASAN_OPTIONS = "intercept_tls_get_addr=0"


def run(*command, env=None, **options):
    """Runs a command, and fails on any sanitizer report, whatever the exit status."""
    environment = {**os.environ, "XDG_CACHE_HOME": str(BUILD / "test-cache"), **(env or {})}
    if CLLINT in command:
        environment.setdefault("ASAN_OPTIONS", ASAN_OPTIONS)
    result = subprocess.run([str(word) for word in command], env=environment, capture_output=True,
                            text=True, errors="replace", **{"timeout": 600, **options})
    assert "Sanitizer" not in result.stderr and "runtime error:" not in result.stderr, result.stderr
    return result


def lint(*arguments, **options):
    """The JSON report of a cllint run that did its job."""
    result = run(CLLINT, "--format", "json", *arguments, **options)
    assert result.returncode in (0, 1), result.stderr
    return json.loads(result.stdout)


def sampled(cases):
    """All of a long table of slow cases, or every Nth where the environment has SAMPLE=N."""
    return list(cases)[::int(os.environ.get("SAMPLE", 1))]


def places(finding):
    """The file and line of a finding, and of each of its repeats."""
    repeats = [note for note in finding["notes"] if note.get("role") == "repeat"]
    return [(place["file"], place["line"]) for place in [finding, *repeats]]


class TestCase(unittest.TestCase):
    """A test with a scratch folder of its own."""

    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def compile(self, source, *flags):
        """Builds an OpenCL program with debug information, and returns its path."""
        program = self.folder / (Path(source).stem + ".out")
        compiler = "cc" if Path(source).suffix == ".c" else "c++"
        result = run(compiler, "-g", "-w", source, "-o", program, *flags, "-lOpenCL", "-lm")
        self.assertEqual(result.returncode, 0, result.stderr)
        return program

    def drivers(self, *libraries):
        """An environment in which the loader finds these drivers and no other."""
        vendors = Path(tempfile.mkdtemp(dir=self.folder))
        for index, library in enumerate(libraries):
            (vendors / f"{index}.icd").write_text(f"{library}\n")
        return {"OCL_ICD_VENDORS": str(vendors), "OCL_ICD_FILENAMES": ""}

    def optional(self, path):
        """A file of a driver that some distributions lack."""
        if not Path(path).exists():
            self.skipTest(f"{path} is not installed")
        return Path(path)

    def pocl(self):
        return self.drivers((VENDORS / "pocl.icd").read_text().strip())

    def intel(self, family):
        """Intel's GPU driver in simulation: its hints are real, and its kernels do not execute."""
        if SANITIZED:
            self.skipTest("Intel's driver uses RTLD_DEEPBIND, which AddressSanitizer refuses")
        return {**self.drivers(self.optional(VENDORS / "intel.icd").read_text().strip()),
                "NEOReadDebugKeys": "1", "SetCommandStreamReceiver": "1", "UseAubStream": "0",
                "AUBDumpCaptureFileName": "/dev/null", "ProductFamilyOverride": family}

    def oclgrind(self):
        return self.drivers(self.optional("/usr/lib/oclgrind/liboclgrind-rt-icd.so"))

    def old_driver(self):
        """The OpenCL 1.0 driver in tests/old-driver."""
        return self.drivers(BUILD / "tests" / "old-driver" / "libold-driver.so")
