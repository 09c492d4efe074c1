"""A program that is made from a binary is checked as far as its source or its driver allows."""

import unittest

from runs import PROGRAMS, RunTestCase, findings, line_of
from support import run

SOURCE = PROGRAMS / "binary.c"
OF_ARGUMENTS = {(line_of(SOURCE, "an int for"), "arg-type"), (line_of(SOURCE, "one too many"), "arg-index")}
OF_THE_BODY = {(line_of(SOURCE, "past the end"), "launch-overrun")}


class Binaries(RunTestCase):
    def setUp(self):
        super().setUp()
        self.program = self.scenarios("binary.c")

    def check(self, *command, options=()):
        report = self.watch(*command, options=options).report
        return {(line, rule) for line, _, rule in findings(report)}, [gap["reason"] for gap in report["coverage"]["gaps"]
                                                                   if gap["kind"] == "cut-short"]

    def save(self):
        self.assertEqual(run(self.program, "save", env=self.pocl(), cwd=self.folder).returncode, 0)

    def test_one_that_the_run_made_has_its_source_and_its_options(self):
        self.assertEqual(self.check(self.program, "both"), (OF_ARGUMENTS | OF_THE_BODY, []))
        self.assertEqual(self.check("sh", "-c", "$0 save && $0 load", self.program), (OF_ARGUMENTS | OF_THE_BODY, []))

    def test_any_other_has_the_parameters_that_the_driver_describes(self):
        self.save()
        found, [gap] = self.check(self.program, "load")
        self.assertEqual(found, OF_ARGUMENTS)
        self.assertIn("kernel 'k' comes from a binary, so only the number and the types", gap)

    def test_its_source_can_be_named(self):
        self.save()
        source = self.write("kernels/k.cl", """typedef struct { float x, y; } Point;
            kernel void k(global float *v, float factor, Point p, float r, global Point *ps, local int *scratch,
                          write_only image2d_t picture, sampler_t sampler)
            { v[get_global_id(0)] *= factor; }""")
        self.assertEqual(self.check(self.program, "load", options=["--kernels", source.parent]), (OF_ARGUMENTS | OF_THE_BODY, []))


if __name__ == "__main__":
    unittest.main()
