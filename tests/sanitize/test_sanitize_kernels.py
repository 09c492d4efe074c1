"""Each kernel file in testdata/sanitize earns exactly the findings that its comments name."""

import sys
import unittest

from support import ROOT, TESTDATA, run

sys.path += [str(ROOT / "tests" / "rules"), str(ROOT / "tests" / "run")]
from programs import expected
from runs import RunTestCase

KERNELS = TESTDATA / "sanitize"


class Kernels(RunTestCase):
    def check(self, name, *options):
        source = KERNELS / name
        host = self.compile(KERNELS / "host.c")
        result = self.watch(host, source, options=options, cwd="/")
        self.assertEqual(result.report["run"]["exit_status"], 0, result.stderr)
        self.assertEqual(result.report["coverage"]["gaps"], [])
        found = {("/" + d["file"].lstrip("/"), d["line"], d["severity"], d["rule"])
                 for d in result.report["diagnostics"] if d["severity"] != "advice"}
        self.assertEqual(found, expected(source))
        return result

    def test_memory(self):
        self.check("memory.cl", "--sanitize=memory")

    def test_races(self):
        self.check("races.cl", "--sanitize")

    def test_barriers(self):
        self.check("barriers.cl", "--sanitize=races")

    def test_uninitialized(self):
        self.check("uninitialized.cl", "--sanitize=uninitialized")

    def test_not_finite(self):
        self.check("not-finite.cl", "--sanitize=memory", "--select", "all,not-finite")

    def test_right_kernels_are_silent_and_give_the_same_results(self):
        for name in "silent.cl", "expressions.cl":
            with self.subTest(name):
                bare = run(self.compile(KERNELS / "host.c"), KERNELS / name, env=self.pocl())
                self.assertEqual(self.check(name, "--sanitize").stdout, bare.stdout)


if __name__ == "__main__":
    unittest.main()
