"""The command line itself: options, exit statuses, and output that cannot be written."""

import os
import pty
import subprocess
import unittest

from cli import ADVICE, ERROR, WARNING, TestCase, mended, program
from support import CLLINT


class Options(TestCase):
    def test_exit_status_follows_the_worst_finding(self):
        for statement, status in (ERROR, 1), (WARNING, 1), (ADVICE, 0), (mended(ERROR), 0):
            self.write("a.c", program(statement))
            self.cllint("a.c", status=status)

    def test_what_cannot_be_checked_is_never_clean(self):
        self.write("notes/readme.md", "no code")
        self.refuses("name the files or folders")
        self.refuses("absent.c: No such file", "absent.c")
        self.refuses("no C, C++ or kernel files", "notes")
        self.refuses("Unknown option --frobnicate", "--frobnicate", ".")
        self.refuses("not 'xml'", "--format", "xml", ".")
        self.refuses("--jobs takes 1 or more", "-j-2", ".")

    def test_flags_in_each_spelling(self):
        self.write("a.c", program("#if WANTED == 2", ERROR, "#endif"))
        for value, rules in (1, []), (2, ["arg-size"]):
            macro = f"WANTED={value}"
            for flags in [f"-D{macro}"], ["-D", macro], ["-j1", f"--define={macro}"], ["--", f"-D{macro}"]:
                self.assertEqual(self.rules("a.c", *flags), rules, flags)

    def test_a_file_whose_name_begins_with_a_dash(self):
        self.write("-old.c", program(ERROR))
        self.assertEqual(self.rules("-old.c"), ["arg-size"])

    def test_help_version_and_pages(self):
        self.assertIn("--unsafe-fixes", self.cllint("--help", status=0).stdout)
        self.assertRegex(self.cllint("--version", status=0).stdout, r"^cllint \d+\.\d+\.\d+\n$")
        self.assertRegex(self.cllint("--list-rules", status=0).stdout, r"\n  arg-size +error +\S")
        self.assertIn("clSetKernelArg", self.cllint("--explain", "arg-size", status=0).stdout)
        self.refuses("did you mean 'arg-size'?", "--explain", "arg_size")


class Output(TestCase):
    def setUp(self):
        super().setUp()
        self.write("a.c", program(ERROR))

    def into(self, descriptor, **variables):
        return subprocess.run([CLLINT, "--no-cache", "a.c"], cwd=self.folder, stdout=descriptor, text=True,
                              stderr=subprocess.PIPE, env={**os.environ, **variables})

    def test_output_file_takes_the_results_and_the_summary_is_still_shown(self):
        result = self.cllint("a.c", "--output", "found.txt", status=1)
        self.assertEqual((self.folder / "found.txt").read_text(), self.cllint("a.c").stdout)
        self.assertEqual(result.stdout, "")
        self.assertIn("1 error", result.stderr)

    def test_results_that_cannot_be_written(self):
        self.refuses("cannot write 'absent/found.txt'", "a.c", "-o", "absent/found.txt")
        self.refuses("No space left", "a.c", "-o", "/dev/full")

    def test_a_closed_pipe_ends_quietly(self):
        reader, writer = os.pipe()
        os.close(reader)
        result = self.into(writer)
        os.close(writer)
        self.assertEqual((result.returncode, result.stderr), (2, ""))

    def test_colour_only_on_a_terminal_that_wants_it(self):
        for variables, coloured in ({}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False):
            screen, terminal = pty.openpty()
            self.into(terminal, **{"TERM": "xterm", "NO_COLOR": "", "FORCE_COLOR": "", **variables})
            self.assertEqual(b"\x1b[" in os.read(screen, 4096), coloured, variables)
            os.close(screen)
            os.close(terminal)
        self.assertNotIn("\x1b", self.cllint("a.c").stdout)


if __name__ == "__main__":
    unittest.main()
