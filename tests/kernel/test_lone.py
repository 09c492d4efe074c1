"""Kernels with no host: their sizes and options, what is an error and what a gap, and the cache."""

import unittest

from support import CLLINT, TESTDATA, TestCase, lint, run

TILE = """kernel void k(global float *a)
{
    local float tile[%s];
    tile[get_local_id(0) + 1] = a[0];
}
"""
EDGE = """kernel void k(global float *a, int n)
{
    if (get_global_id(0) >= n) return;
    barrier(CLK_LOCAL_MEM_FENCE);
}
"""
HOST = """#include "kernels.h"
void run(Gpu *gpu, int n)
{
    cl_kernel kernel = kernel_of(build(gpu, %s, ""), "k");
    cl_mem a = zeroed(gpu, 0, 4096);
    SET(kernel, 0, a);
    SET(kernel, 1, n);
    size_t local = 64, global = %s;
    launch(gpu, kernel, 1, &global, &local);
}
"""


class Lone(TestCase):
    def found(self, *arguments):
        report = lint("-I", TESTDATA / "include", "--select", "kernels,kernel-build", *arguments)
        self.coverage = report["coverage"]
        return [(d["rule"], d["line"]) for d in report["diagnostics"]]

    def gaps(self):
        return [gap["reason"] for gap in self.coverage["gaps"] if gap["kind"] == "kernel-unchecked"]

    def test_sizes_and_macros_come_from_the_command_line_cached_or_not(self):
        file = self.write("k.cl", TILE % "N")
        for _ in range(2):
            self.assertEqual(self.found("-D", "N=64", file), [])
            self.assertEqual(self.found("-D", "N=64", "--local-size", "64", file), [("array-overrun", 4)])
            self.assertEqual(self.found("-D", "N=65", "--local-size", "64", file), [])
            self.assertEqual((self.coverage["kernels"], self.coverage["kernels_checked"]), (1, 1))
        file.write_text(TILE % "N - 1")
        self.assertEqual(self.found("-D", "N=65", "--local-size", "64", file), [("array-overrun", 4)])

    def test_an_id_outgrows_a_short_only_in_a_large_launch(self):
        file = self.write("k.cl", "kernel void k(global int *a) { short i = get_global_id(0); a[i] = 0; }")
        self.assertEqual(self.found("--global-size", "32768", file), [])
        self.assertEqual(self.found("--global-size", "65536", file), [("kernel-slip", 1)])

    def test_bad_sizes_are_refused(self):
        file = self.write("k.cl", TILE % 64)
        for words in (["--local-size", "0"], ["--local-size", ""], ["--global-size", "1,2,3,4"], ["--local-size", "8x8"],
                      ["--local-size", "64", "--global-size", "100"]):
            result = run(CLLINT, *words, file)
            self.assertEqual(result.returncode, 2, words)
            self.assertIn(words[0], result.stderr)

    def test_a_slip_is_an_error_and_a_fragment_is_a_gap(self):
        for body, is_error in [("a[0] = ofset;", True), ("a[0] = offset", True), ("a[0] = width;", False),
                               ("a[0] = helper(offset);", False), ("FOR_EACH(i) { a[i] = 0; }", False)]:
            file = self.write("k.cl", f"kernel void k(global float *a, float offset)\n{{\n{body}\n}}\n")
            for path in file, self.folder:
                self.assertEqual(self.found(path), [("kernel-build", 3)] if is_error else [], body)
                self.assertEqual(len(self.gaps()), 1, body)

    def test_only_the_code_before_an_unknown_option_is_judged(self):
        write, read = "t[get_local_id(0)] = 1;\n", "a[get_global_id(0)] = t[0];\n"
        option = "#ifdef SYNC\nbarrier(CLK_LOCAL_MEM_FENCE);\n#endif\n"
        for body, expected in (write + read + option, [("data-race", 3)]), (write + option + read, []):
            self.write("k.cl", "kernel void k(global int *a, local int *t) {\n" + body + "}\n")
            self.assertEqual(self.found(self.folder), expected)
            self.assertEqual(len(self.gaps()), 1)

    def test_a_host_s_sizes_decide(self):
        self.write("k.cl", EDGE)
        for size, expected in ("n", []), ("(n + 63) / 64 * 64", [("barrier-divergence", 4)]):
            self.write("main.c", HOST % ('read_text("k.cl")', size))
            self.assertEqual(self.found(self.folder), expected)
            self.assertEqual(self.coverage["kernels"], 1)

    def test_a_kernel_that_is_found_by_its_name_shows_its_syntax_error(self):
        self.write("k.cl", EDGE.replace("return;", "return;\n    a[0] = 1"))
        host = self.write("main.c", "const char *unseen(void);\n" + HOST % ("unseen()", "n"))
        self.assertEqual(self.found(host), [("kernel-build", 4)])

    def test_a_file_of_quoted_kernels(self):
        for opening, closing in ('R"(', ')"'), ('static const char *tile = "', '";'):
            text = f"{opening}\n{TILE % 1}{closing}\n{opening}\n{(TILE % 2048).replace(' k(', ' wide(')}{closing}\n"
            self.assertEqual(self.found(self.write("k.cl", text)), [("array-overrun", 5)])
            self.assertEqual(self.coverage["kernels_checked"], 2)

    def test_a_string_that_no_host_is_seen_to_launch(self):
        for size, expected in (1, [("array-overrun", 6)]), (2048, []), ("%d", []):
            lines = "".join(f'"{line}\\n"\n' for line in (TILE % size).splitlines())
            host = self.write("main.c", f"#include <CL/cl.h>\nconst char *source =\n{lines};\n"
                              "cl_program make(cl_context c) { return clCreateProgramWithSource(c, 1, &source, 0, 0); }")
            self.assertEqual(self.found(host), expected)

    def test_a_kernel_that_is_too_long_is_a_named_gap(self):
        helpers = "".join(f"int f{i + 1}(int x) {{ return {' + '.join([f'f{i}(x)'] * 9)}; }}\n" for i in range(7))
        file = self.write("k.cl", f"int f0(int x) {{ return x; }}\n{helpers}kernel void deep(global int *a) {{ *a = f7(1); }}")
        self.assertEqual(self.found(file), [])
        self.assertIn("'deep' is too long", self.gaps()[0])


if __name__ == "__main__":
    unittest.main()
