"""Which files are found and parsed."""

import os
import random
import unittest

import probes
import support
from probes import HEAD, MISTAKE, PROBE

UNRELATED = "int add(int a, int b) { return a + b; }\n"


class Refusals(probes.TestCase):
    def test_missing_path(self):
        self.write("a.c", PROBE)
        self.assert_refused(self.cllint("a.c", "absent.c"), "absent.c: No such file")

    def test_no_sources(self):
        self.write("README", "words")
        self.assert_refused(self.cllint("."), "no C, C++ or kernel files")

    def test_nothing_but_errors(self):
        self.write("a.c", HEAD + "}}} not C at all {{{")
        self.assert_refused(self.cllint("a.c"), "nothing could be parsed")

    def test_binary(self):
        self.write("a.c", b"\x7fELF\0\0" + PROBE.encode())
        self.assert_passed_over("a.c", "binary")

    def test_utf_16(self):
        self.write("a.c", PROBE.encode("utf-16"))
        self.assert_passed_over("a.c", "UTF-16")

    def test_huge(self):
        os.truncate(self.write("a.c", PROBE), 50 << 20)
        self.assert_passed_over("a.c", "larger than")

    def test_fifo(self):
        os.mkfifo(self.folder / "a.c")
        self.assert_passed_over("a.c", "not a regular file")

    @unittest.skipIf(os.geteuid() == 0, "root may read anything")
    def test_unreadable(self):
        self.write("a.c", PROBE).chmod(0)
        self.assert_passed_over("a.c", "Permission denied")

    def test_link_to_itself(self):
        (self.folder / "src").mkdir()
        (self.folder / "src/a.c").symlink_to("a.c")
        self.assert_passed_over("src", "symbolic links")


class Search(probes.TestCase):
    def test_links_neither_loop_nor_repeat(self):
        self.write("src/a.c", PROBE)
        (self.folder / "src/up").symlink_to("..")
        (self.folder / "src/b.c").symlink_to("a.c")
        self.assertEqual(self.flagged(".", "src", "src/a.c"), ["src/a.c"])

    def test_odd_names(self):
        names = ["-dash.c", "@at.c", "it's \"so\".c", "new\nline.c", "two words/é.c"]
        for name in names:
            self.write(name, PROBE)
        self.assertEqual(self.flagged("."), names)

    def test_files_as_users_save_them(self):
        text = '#include "gpu.h"\n/* \xe9t\xe9 */\n' + MISTAKE
        self.write("include/gpu.h", HEAD)
        self.write("bom.c", text.encode("utf-8-sig"))
        self.write("crlf.c", text.replace("\n", "\r\n"))
        self.write("mac.c", text.replace("\n", "\r"))
        self.write("latin.c", text.encode("latin-1"))
        report = self.lint(".")
        self.assertEqual([found["line"] for found in report["diagnostics"]], [3, 3, 3, 3])
        self.assertEqual(report["coverage"]["files_incomplete"], 0)

    def test_excludes(self):
        for name in ("a.c", "a_test.c", "vendor/b.c", "src/vendor/c.c", "src/gen/d.c"):
            self.write(name, PROBE)
        self.assertEqual(self.flagged("--exclude", "vendor", "--exclude", "*_test.c", "."), ["a.c", "src/gen/d.c"])
        self.assertEqual(self.flagged("--exclude", "src/gen", "src/gen/d.c", "a.c"), ["a.c"])

    def test_an_ignored_folder_is_checked_when_named(self):
        self.write(".git/HEAD", "")
        self.write(".gitignore", "generated/\n*_old.c\n")
        for name in ("src/a.c", "src/a_old.c", "generated/b.c"):
            self.write(name, PROBE)
        self.assertEqual(self.flagged("src"), ["src/a.c"])
        self.assertEqual(self.flagged("generated", "src/a_old.c"), ["generated/b.c", "src/a_old.c"])

    def test_gitignore_agrees_with_git(self):
        folders = ["", "a/", "b/", "a/b/", "a/b/a/"]
        for folder in folders:
            self.write(f"{folder}x.c", PROBE)
            self.write(f"{folder}y.c", PROBE)
        support.run("git", "init", "-q", self.folder)
        chance = random.Random(1)

        def pattern():
            parts = chance.choices(["a", "b", "*", "**", "x.c", "[xz].c", "?.c", "y*"], k=chance.randint(1, 3))
            start = chance.choice(["", "", "!"]) + chance.choice(["", "/"])
            return start + "/".join(parts) + chance.choice(["", "", "/", " "])

        for _ in range(60):
            rules = {folder: [pattern() for _ in range(chance.randint(0, 3))] for folder in folders[:2]}
            for folder, lines in rules.items():
                self.write(f"{folder}.gitignore", chance.choice(["\n", "\r\n"]).join(["# note", *lines, ""]))
            kept = support.run("git", "ls-files", "-o", "--exclude-standard", "*.c", cwd=self.folder).stdout.split()
            if kept:
                self.assertEqual(sorted(self.work(".")), sorted(kept), rules)


class Choice(probes.TestCase):
    def test_unrelated_files_are_counted_and_not_parsed(self):
        self.write("empty.c", "")
        self.write("options.cpp", "#include <vector>\nint cl_count, clamp; // like llvm's cl::opt\n")
        self.assertEqual(self.work("."), {})
        self.assertEqual(self.lint(".")["coverage"]["files_unrelated"], 2)

    def test_companions_of_a_small_program(self):
        self.write("include/gpu.h", "void run(void);\n")
        self.write("src/gpu.c", '#include "gpu.h"\n' + PROBE)
        self.write("src/files.c", '#include <stdio.h>\nFILE *load(char *path) { return fopen(path, "r"); }\n')
        self.write("src/maths.c", UNRELATED)
        self.write("app/main.c", '#include "gpu.h"\nint main(void) { run(); }\n')
        self.write("text/source.c", 'const char *source = "__kernel void k() {}";\n')
        self.write("text/kernel.c", "// Parsed as a kernel.\n__kernel void k() {}\n")
        self.assertEqual(self.parsed("."),
                         ["app/main.c", "src/files.c", "src/gpu.c", "text/(program).cl", "text/kernel.c", "text/source.c"])
        self.assertEqual(support.lint(self.folder)["coverage"]["kernels_checked"], 2)

    def test_a_common_header_does_not_bring_in_everything(self):
        self.write("common.h", HEAD)
        self.write("gpu.c", '#include "common.h"\n' + MISTAKE)
        for number in range(200):
            self.write(f"codec_{number}.c", '#include "common.h"\n' + UNRELATED)
        self.assertEqual(self.parsed("."), ["gpu.c"])

    def test_header_only_code(self):
        def wrapper(name):
            return f"inline void {name}(cl_mem b) {{ clRetainMemObject((cl_mem)((char *)b + 128)); }}\n"

        includes = '#include "used.hpp"\n#ifdef NEVER\n#include "left_out.hpp"\n#endif\n'
        self.write("lib/all.hpp", HEAD + includes + wrapper("all"))
        self.write("lib/used.hpp", wrapper("used"))
        self.write("lib/left_out.hpp", HEAD + wrapper("left_out"))
        self.assertEqual(self.parsed("."), ["lib/all.hpp", "lib/left_out.hpp"])
        self.assertEqual(self.flagged("."), ["lib/all.hpp", "lib/left_out.hpp", "lib/used.hpp"])

    def test_a_named_header(self):
        self.write("gpu.h", HEAD + "static inline " + MISTAKE)
        self.write("main.c", '#include "gpu.h"\ncl_mem buffer;\n')
        self.assertEqual(self.flagged("gpu.h"), ["gpu.h"])
        self.assertEqual(self.flagged("gpu.h", "main.c"), ["gpu.h"])

    def test_kernels_near_a_named_file(self):
        self.write("kernels/scale.cl", "kernel void scale(global float *data, int count) {}\n")
        self.write("src/a.c", HEAD + """
            cl_int set(cl_program program, int count) {
                cl_kernel kernel = clCreateKernel(program, "scale", NULL);
                return clSetKernelArg(kernel, 1, sizeof count, &count);
            }""")
        for name in "pipe.cl", "pipe.h", "compile_commands.json":
            os.mkfifo(self.folder / name)
        self.assertEqual(self.lint("src/a.c", timeout=60)["coverage"]["arg_sites_matched"], 1)


if __name__ == "__main__":
    unittest.main()
