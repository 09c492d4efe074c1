"""Each kernel file in testdata/sanitize earns exactly the findings that its comments name."""

import os
import random
import sys
import unittest

from support import ROOT, TESTDATA, run

sys.path += [str(ROOT / "tests" / "rules"), str(ROOT / "tests" / "run")]
from programs import expected
from runs import RunTestCase

KERNELS = TESTDATA / "sanitize"
LOOPS = 40


def random_loops(chance):
    """A kernel with a loop on each line, of which about half leave their arrays in some pass."""
    def index():
        return chance.choice(["k", "k + {a}", "{a} * k - {b}", "n - k * {b}", "(k << 2) + id", "k * n + {a}", "k * k", "at",
                              "(uint)k - {b}", "(uchar)(k * 100) / 8", "(int)(k + id) * {b}", "id + {a}", "k % 3"]
                             ).format(a=chance.randrange(12), b=chance.randrange(3))
    lines = []
    for i in range(LOOPS):
        access = chance.choice(["in[{}]", "*(in + ({}))", "(in + id)[{}]", "own[{}]", "grid[id & 1][{}]", "row[{}]",
                                "vload2({}, in).y", "((__global int2 *)(in + ({})))->x", "(&in[2])[{}]"]).format(index())
        lines.append(f"for ({chance.choice(['int', 'uint', 'size_t', 'long'])} k = {chance.choice(['0', '1', 'id', '-1'])}; "
                     f"k {chance.choice(['<', '<='])} {chance.choice(['4', 'n', 'n + id', 'n - 9 + 3'])}; "
                     f"{chance.choice(['k++', '++k', 'k += 2', 'k += n / 2'])}) "
                     f"{{ int at = k + {chance.randrange(9)}; __global int *row = in + k; "
                     f"{chance.choice(['', '', 'if (k < 3) '])}sum = 3 * sum + {access}; }}")
    return ("// launch: loops 4 2 ints:24 zeros:4 6\n"
            "__kernel void loops(__global int *in, __global uint *out, int n) {\n"
            "int id = get_global_id(0), own[12] = {1, 2, 3}, grid[2][9] = {4, 5, 6}; uint sum = 0;\n"
            + "\n".join(lines) + "\nout[id] = sum;\n}\n")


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

    def test_loops(self):
        self.check("loops.cl", "--sanitize=memory")

    def test_hoisting_changes_no_finding_and_no_result(self):
        """Checks leave loops only where `memory` is the one check."""
        source = self.folder / "loops.cl"
        source.write_text(random_loops(random.Random(int(os.environ.get("SEED", 1)))))
        host = self.compile(KERNELS / "host.c")
        results = [self.watch(host, source, options=["--sanitize=" + check]) for check in ("memory", "uninitialized")]
        hoisted, plain = ({(d["line"], d["rule"], d.get("count")) for d in result.report["diagnostics"]
                           if d["severity"] != "advice"} for result in results)
        self.assertEqual(results[0].report["coverage"]["gaps"], [])
        self.assertEqual(hoisted, plain)
        self.assertEqual(results[0].stdout, results[1].stdout)
        self.assertIn(len({line for line, _, _ in plain}), range(LOOPS // 8, LOOPS - LOOPS // 8))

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
                self.assertEqual(self.check(name, "--sanitize=memory").stdout, bare.stdout)


if __name__ == "__main__":
    unittest.main()
