"""Safe fixes leave what a right program prints as it was, in each configuration. Unsafe ones add no crash.

SEED and ROUNDS make it search further.
"""

import os
import random
import unittest

import support
from right_programs import CONFIGURATIONS, SAMPLES, write_program

SEED, ROUNDS = int(os.environ.get("SEED", 1)), int(os.environ.get("ROUNDS", 4))


class Harmless(support.TestCase):
    def outputs(self, source):
        """What it prints in each configuration, with and without its failures. It has to end well."""
        printed = []
        for flags in CONFIGURATIONS:
            program = self.compile(source, *flags)
            for failing in {}, {"FAIL": "1"}:
                result = support.run(program, env={**self.environment, **failing, "MALLOC_PERTURB_": "65"})
                self.assertEqual(result.returncode, 0, f"{flags} {failing}\n{result.stderr}\n{source.read_text()}")
                printed.append(result.stdout)
        return printed

    def test_fixes_of_right_programs(self):
        self.environment = self.pocl()
        safe = unsafe = 0
        for number in range(ROUNDS):
            with self.subTest(seed=SEED, round=number):
                header, text = write_program(random.Random(f"{SEED} {number}"), list(SAMPLES))
                self.write("setup.h", header)
                source = self.write("main.c", text)
                before = self.outputs(source)
                safe += support.lint("--fix", source)["fixed"]
                self.assertEqual(self.outputs(source), before, source.read_text())
                unsafe += support.lint("--fix", "--unsafe-fixes", source)["fixed"]
                self.outputs(source)
                self.assertEqual(support.lint("--fix", "--unsafe-fixes", source)["fixed"], 0, "the fixes do not settle")
        self.assertTrue(safe and unsafe, "no fix was tried")


if __name__ == "__main__":
    unittest.main()
