"""An output never replaces an input, and a name never starts a line."""

import json
import os
import unittest

from cli import ERROR, TestCase, program

HOST = """#include <CL/cl.h>
#include "sizes.inc"
cl_kernel make(cl_context context)
{
    const char *source = "kernel void scale(int n) {}";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, "-cl-mad-enable\\n::error::planted", NULL, NULL);
    return clCreateKernel(program, "x\\n::error::planted\\r::error::planted", NULL);
}
"""


class Outputs(TestCase):
    def test_no_input_is_replaced(self):
        self.write("src/a.c", HOST)
        self.write("src/b.c", program(ERROR))
        self.write("src/sizes.inc", "enum { N = 4 };\n")
        self.write("src/blur.cl", "// Empty for now.\n")
        self.write("src/scale.txt", "// A kernel under another name.\n__kernel void scale(int n) {}\n")
        self.write("src/compile_commands.json", "[]")
        self.write("settings", "{}")
        self.configure({}, "src")
        self.cllint("src", "--write-baseline", "--baseline", "accepted", "--ignore", "arg-size", status=0)
        (self.folder / "soft").symlink_to("src/a.c")
        os.link(self.folder / "src/sizes.inc", self.folder / "hard")
        files = [path for path in self.folder.rglob("*") if path.is_file()]
        before = [path.read_bytes() for path in files]
        for output in [*files, "./src/../src/a.c"]:
            for mode in [], ["--fix"], ["--diff"]:
                with self.subTest(output=output, mode=mode):
                    self.refuses("is not written", "src", "--config", "settings", "--baseline", "accepted",
                                 "-o", output, *mode)
        self.refuses("is not written", "--list-rules", "-o", "src/a.c")
        self.assertEqual([path.read_bytes() for path in files], before)

    def test_an_earlier_report_is_replaced(self):
        self.write("a.c", program(ERROR))
        self.write("report.txt", "Notes of some other day.\n")
        for options in [["--format", name] for name in ("text", "json", "sarif", "github", "gitlab", "gcc")] + [["--diff"]]:
            for _ in range(2):
                self.cllint(".", *options, "-o", "report.txt", status=1)

    def test_line_breaks_in_names_stay_text(self):
        self.write("sizes.inc", "")
        self.write("a\n::error::planted\n.c", HOST)
        self.write("b.c", HOST.replace("\\n::error::planted\", NULL, NULL", "\", NULL, NULL"))
        runs = [[".", "--verbose", "--format", name] for name in ("text", "github", "gcc")]
        for arguments in [*runs, ["gone\n::error::planted"], [".", "--select", "x\n::error::planted"]]:
            with self.subTest(arguments):
                result = self.cllint(*arguments)
                self.assertIn("planted", result.stdout + result.stderr)
                self.assertNotRegex(result.stdout + result.stderr, r"(?m)^\s*::error::")
        for name in "json", "sarif", "gitlab":
            self.assertIn("x\\n::error::planted", json.dumps(json.loads(self.cllint(".", "--format", name).stdout)))


if __name__ == "__main__":
    unittest.main()
