"""No file that cldiag writes replaces one that it, or the program, reads."""

import os
import unittest

import support
from support import CLDIAG, CLLINT, run

HOST = """#include <CL/cl.h>
int main(void) { cl_uint count; return clGetPlatformIDs(0, NULL, &count); }
"""


class Outputs(support.TestCase):
    def cldiag(self, *arguments, **options):
        return run(CLDIAG, *arguments, cwd=self.folder, env=self.pocl(), **options)

    def assert_refused(self, result, path, content):
        self.assertEqual(result.returncode, 2, result.stderr)
        self.assertIn("is not written", result.stderr)
        self.assertEqual(path.read_bytes(), content)

    def test_a_run_spares_its_inputs(self):
        program = self.compile(self.write("main.c", HOST))
        (self.folder / "soft").symlink_to(program)
        for name in "data", "more", "fed":
            self.write(name, "1 2 3\n")
        self.write("settings", "{}")
        self.write("blur.txt", "kernel void blur(void) {}\n")
        os.link(self.folder / "data", self.folder / "hard")
        for option in "--trace", "--output":
            for name in program.name, "soft", "main.c", "data", "hard", "more", "fed", "settings", "blur.txt":
                with self.subTest(option=option, name=name), open(self.folder / "fed") as fed:
                    content = (self.folder / name).read_bytes()
                    result = self.cldiag("--run", "--config", "settings", option, name, "--", program, "data",
                                         "--in=more", stdin=fed)
                    self.assert_refused(result, self.folder / name, content)

    def test_a_trace_is_replaced_only_by_a_trace(self):
        program, trace = self.compile(self.write("main.c", HOST)), self.folder / "trace"
        self.assertIn("both name", self.cldiag("--run", "--trace", "trace", "-o", "./trace", "--", program).stderr)
        for _ in range(2):
            self.assertEqual(self.cldiag("--run", "--trace", "trace", "-o", "report", "--", program).returncode, 0)
        content = trace.read_bytes()
        self.assert_refused(run(CLLINT, "--trace", trace, "-o", trace), trace, content)

    def test_matmul_spares_its_kernel(self):
        kernel = self.folder / "naive"
        kernel.write_text("  kernel void naive(int M, int N, int K, global float *A, global float *B, global float *C)\n"
                          "  { C[get_global_id(1) * N + get_global_id(0)] = 0; }\n")
        content = kernel.read_bytes()
        self.assert_refused(self.cldiag("--matmul", "--kernel", "naive", "-o", "./naive"), kernel, content)


if __name__ == "__main__":
    unittest.main()
