"""--stdin-filename: text from standard input stands in for a file."""

import unittest

from cli import ERROR, FIRST_LINE, TestCase, mended, program
from support import ROOT

HOST = (ROOT / "examples/brighten.c").read_text()
KERNEL = (ROOT / "examples/brighten.cl").read_text()


class Stdin(TestCase):
    def test_it_gives_the_findings_of_the_same_text_on_disk(self):
        self.write("a.c", program())
        piped = self.report("--stdin-filename", "a.c", input=program(ERROR))
        self.assertEqual([(d["rule"], d["line"]) for d in piped["diagnostics"]], [("arg-size", FIRST_LINE)])
        self.assertEqual(self.rules("a.c"), [])
        self.write("a.c", program(ERROR))
        self.assertEqual(piped, self.report("a.c"))
        self.assertEqual(self.rules("--stdin-filename", "a.c", "-", input=program()), [])

    def test_the_file_need_not_exist(self):
        for paths in [], ["."]:
            self.assertEqual(self.rules("--stdin-filename", "new file.c", *paths, input=program(ERROR)), ["arg-size"])

    def test_a_kernel_is_compared_with_the_hosts_under_the_paths(self):
        self.write("brighten.c", HOST)
        self.write("brighten.cl", KERNEL)
        self.assertIn("arg-type", self.rules("."))
        self.assertNotIn("arg-type", self.rules("--stdin-filename", "brighten.cl", ".",
                                                input=KERNEL.replace("float gain", "int gain")))

    def test_a_kernel_is_found_by_its_unsaved_name(self):
        self.write("a.c", '#include <CL/cl.h>\nvoid f(cl_program p) {\n'
                          '    clSetKernelArg(clCreateKernel(p, "fresh", 0), 1, 4, &(int){0});\n}\n')
        self.write("k.cl", "kernel void stale(int a) {}\n")
        self.assertIn("arg-index", self.rules("--stdin-filename", "k.cl", ".", input="kernel void fresh(int a) {}\n"))

    def test_fix_prints_the_text_and_changes_no_file(self):
        path, other = self.write("a.c", program()), self.write("b.c", program(ERROR))
        for text in program(ERROR), program():
            result = self.cllint("--stdin-filename", "a.c", "--fix", ".", input=text, status=1)
            self.assertEqual(result.stdout, mended(text))
            self.assertIn("b.c is not the file being edited", result.stderr)
        self.assertEqual((path.read_text(), other.read_text()), (program(), program(ERROR)))

    def test_what_it_cannot_go_with(self):
        self.refuses("cannot be used with", "--stdin-filename", "a.c", "--write-baseline")
        self.refuses("is a folder", "--stdin-filename", ".")


if __name__ == "__main__":
    unittest.main()
