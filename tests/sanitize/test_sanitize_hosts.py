"""The sanitizer under what hosts do: their queries, events, binaries, headers and ways of writing buffers."""

import random
import shutil
import sys
import unittest

from support import BUILD, CLDIAG, ROOT, TESTDATA, run

sys.path += [str(ROOT / "tests" / "run")]
from runs import RunTestCase, line_of

SCENARIOS = TESTDATA / "sanitize" / "scenarios.c"
HOST = TESTDATA / "sanitize" / "host.c"


def faults(result):
    return [d for d in result.report["diagnostics"] if d["severity"] != "advice" and "kernel '" in d["message"]]


def gaps(result):
    return [gap["reason"] for gap in result.report["coverage"]["gaps"] if gap["kind"] == "kernel-unsanitized"]


class Scenarios(RunTestCase):
    def scenario(self, *words):
        self.program = self.compile(SCENARIOS, "-D_GNU_SOURCE")
        return self.watch(self.program, *words, options=["--sanitize"])

    def assert_fault(self, result, rule, comment):
        [fault] = faults(result)
        self.assertEqual((fault["rule"], fault["line"]), (rule, line_of(SCENARIOS, comment)))
        self.assertTrue(fault["file"].endswith("scenarios.c"))
        return fault

    def test_the_program_sees_nothing_of_it(self):
        result = self.scenario("queries")
        self.assertEqual(result.stdout, run(self.program, "queries", env=self.pocl()).stdout)
        self.assertEqual(result.report["run"]["sanitizer"]["kernels_rewritten"], 1)

    def test_launches_that_wait_for_the_host(self):
        fault = self.assert_fault(self.scenario("gated"), "launch-overrun", "the stray store")
        self.assertEqual(fault["count"], 300)
        self.assertEqual([note["line"] for note in fault["notes"] if "line" in note][:2],
                         [line_of(SCENARIOS, "return clCreateBuffer"), line_of(SCENARIOS, "return clEnqueueND")])

    def test_launches_in_flight_share_a_shadow(self):
        """A shadow for each would take 1,600 MiB."""
        self.assertLess(int(self.scenario("growing").stdout), 1000)

    def test_guard_zones_for_a_binary(self):
        result = self.scenario("binary")
        self.assertEqual(result.stdout, "7\n")
        [fault] = faults(result)
        self.assertEqual(fault["message"], "kernel 'put' writes past the end of the buffer of argument 0")
        self.assertRegex(gaps(result)[0], "'put' was not rewritten: .* binary")

    def test_each_way_of_writing_counts(self):
        result = self.scenario("parts", "15")
        self.assertEqual((result.stdout, faults(result)), ("21\n", []))
        self.assert_fault(self.scenario("parts", "16"), "uninitialized-buffer", "the sum's read")

    def test_svm(self):
        self.assert_fault(self.scenario("svm"), "launch-overrun", "the indirect store")

    def test_a_plain_run_that_crashes_suggests_it(self):
        program = self.compile(SCENARIOS, "-D_GNU_SOURCE")
        self.assertIn("--sanitize", run(CLDIAG, "--run", "--", program, "crash", env=self.pocl()).stderr)
        self.assertNotIn("--sanitize", run(CLDIAG, "--run", "--", program, "parts", "1", env=self.pocl()).stderr)


class Sources(RunTestCase):
    def launch(self, source, *options, env=None):
        return self.watch(self.compile(HOST), self.write("k.cl", source), options=["--sanitize=memory", *options],
                          env={**self.pocl(), **(env or {})})

    def test_headers_options_and_suppressions_in_files_as_users_save_them(self):
        self.write("headers/pick.h", b"\xef\xbb\xbf#pragma once\r\n// caf\xe9\r\n#define PICK(p, \\\r\n i) p[i]\r\n"
                                     b"int pick(__global int *p)\r\n{\r\n    return PICK(p, p[3] + STEP);\r\n}\r\n")
        result = self.launch("""// launch: k 1 1 ints:4
            #include "pick.h"
            #include "pick.h"
            #if STEP > 1 || !defined __OPENCL_VERSION__
            #error
            #endif
            __kernel void k(__global int *data)
            {
                data[0] = pick(data);
                data[data[2] * 2] = 0; // cllint-disable-line launch-overrun
            }
            """.replace("\n", "\r\n"), env={"OPTIONS": "-I headers -D STEP=1 -Werror"})
        self.assertEqual([(d["file"], d["line"]) for d in faults(result)], [("headers/pick.h", 7)])

    def test_what_cannot_be_rewritten_runs_and_is_named(self):
        result = self.launch("// launch: k 1 1 ints:4\n#pragma push_macro(\"A\")\n"
                             "__kernel void k(__global int *data) { data[0] = 5; }\n")
        self.assertEqual(result.returncode, 0)
        self.assertRegex(gaps(result)[0], r"'k' was not rewritten: it uses #pragma push_macro \(line 2")

    def test_without_the_rewriter_the_cache_serves(self):
        source = "// launch: k 1 1 ints:4\n__kernel void k(__global int *data) { data[data[3] + 1] = 5; }\n"
        for part in "bin/cldiag", "bin/cllint", "lib/cldiag/layer.so":
            shutil.copy2(BUILD / part, self.write(f"board/{part}", ""))
        command = [self.folder / "board/bin/cldiag", "--run", "--sanitize=memory", "--cache-dir", self.folder / "cache",
                   "--", self.compile(HOST), self.write("k.cl", source)]
        self.assertIn("is not installed", run(*command, env=self.pocl()).stderr)
        self.launch(source, "--cache-dir", "cache")
        self.assertIn("writes element 4 of 4", run(*command, env=self.pocl()).stderr)

    def test_an_unknown_check_is_refused(self):
        result = run(CLDIAG, "--run", "--sanitize=leaks", "--", "true")
        self.assertEqual(result.returncode, 2)
        self.assertIn("not 'leaks'", result.stderr)

    def test_random_reads_are_counted_exactly(self):
        """Each form reads `width` ints from an index, and each work-item that leaves the buffer counts once."""
        forms = [("p[{}]", 1), ("*(p + ({}))", 1), ("(&p[3])[({}) - 3]", 1), ("(n ? p : out)[{}]", 1), ("at(p, {})[0]", 1),
                 ("vload3(0, p + ({})).z", 3), ("((__global Pair *)(p + ({})))->second[-1 + n]", None),
                 ("((__global char *)p)[4 * ({}) + 3]", 1)]
        chance, size, items = random.Random(1), 50, 32
        lines = ["typedef struct { int first, second[1]; } Pair;", f"// launch: k {items} - ints:{size} zeros:{items} 1",
                 "__global int *at(__global int *p, int i) { return p + i; }",
                 "__kernel void k(__global int *p, __global int *out, int n) { int i = get_global_id(0), sum = 0;"]
        wanted = {}
        for _ in range(40):
            (form, width), scale, shift = chance.choice(forms), chance.randint(-2, 2), chance.randint(-5, 55)
            lines.append(f"sum += {form.format(f'{scale} * i + {shift}')};")
            starts = [scale * i + shift + (width is None) for i in range(items)]
            wanted[len(lines)] = sum(not 0 <= start <= size - (width or 1) for start in starts)
        result = self.launch("\n".join([*lines, "out[i] = sum; }"]))
        self.assertEqual({d["line"]: d["count"] for d in faults(result) if d["file"] == "k.cl"},
                         {line: count for line, count in wanted.items() if count})


if __name__ == "__main__":
    unittest.main()
