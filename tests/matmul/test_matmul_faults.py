"""Every fault in mutants.py gets its condition and its cause, and every change of style passes."""

import unittest

from matmul_support import MatmulCase, cause_ids, shape_text
from mutants import CORRECT, FAULTS
from support import sampled


class Mutants(MatmulCase):
    def judge(self, mutant):
        return self.check("--kernel", self.mutant(mutant.base.file, mutant.edits), *mutant.base.flags, "--no-timing")

    def assert_explained(self, fault):
        entry = self.judge(fault)
        self.assertEqual(entry["verdict"], "fail")
        self.assertEqual(cause_ids(entry), [fault.cause], entry)
        if fault.condition:
            self.assertEqual(entry["condition"], fault.condition)
        if fault.smallest:
            self.assertEqual(shape_text(entry["smallest_failing"]), fault.smallest)

    def assert_passes(self, variant):
        entry = self.judge(variant)
        self.assertEqual(entry["verdict"], "pass", entry)
        self.assertGreater(entry["shapes_under_oclgrind"], 0)
        self.assertGreater(min(entry["longest_sides"].values()), 1152)


for table, method in ((FAULTS, Mutants.assert_explained), (CORRECT, Mutants.assert_passes)):
    for name, case in sampled(table.items()):
        setattr(Mutants, f"test_{name}", lambda self, method=method, case=case: method(self, case))

if __name__ == "__main__":
    unittest.main()
