"""The headers that are read ahead of a file, precompiled or not, never change what the file means."""

import unittest

from lowering import API, BINDINGS, TestCase

VERSION = "void f(void) {\n#ifdef CL_VERSION_2_0\n2;\n#else\n1;\n#endif\nclFinish(0); }\n"


class Preludes(TestCase):
    def setUp(self):
        super().setUp()
        self.cache = self.folder / "cache"

    def precompiled(self):
        return sorted(self.cache.glob("*.pch"))

    def copies(self, source, suffix=".c"):
        return [self.write(f"{index}{suffix}", source) for index in range(4)]

    def test_the_same_with_and_without(self):
        for files in (self.copies(API + VERSION),
                      self.copies(BINDINGS + "#include <thread>\nvoid f(cl::Kernel k) { std::thread(f, k).join(); "
                                  "k.setArg(0, std::string().size()); }", ".cpp")[:1]):
            arguments = ["--types", "--spans", "--records", *files]
            plain = self.printed(*arguments, cache=None)
            self.assertNotIn("error", plain)
            self.assertEqual(self.printed(*arguments, cache=self.cache), plain)
            self.assertEqual(self.printed(*arguments, cache=self.cache), plain)
            self.assertRegex(self.printed("--dependencies", *files, cache=self.cache), "precompiled [23]")
        self.assertEqual(len(self.precompiled()), 2 + 3)

    def test_a_library_is_precompiled_although_the_compiler_finds_fault_with_it(self):
        self.write("system/boost/old.hpp", '#pragma once\nstatic_assert(sizeof(char) == 2, "too old");\n')
        arguments = [self.write("a.cpp", "#include <boost/old.hpp>\n" + API), "--", "-isystem" + str(self.folder / "system")]
        self.assertHolds(self.printed("--dependencies", *arguments, cache=self.cache), "too old", "precompiled 3")

    def test_one_c_file_does_not_repay_one(self):
        self.printed(self.write("a.c", API), cache=self.cache)
        self.assertEqual(self.precompiled(), [])

    def test_settings_are_found_wherever_they_are_made(self):
        self.write("config.h", "#define WANTED 120\n#if defined(__APPLE__) || WANTED > 200\n#define CL_TARGET_OPENCL_VERSION 300\n"
                               "#elif !defined CL_TARGET_OPENCL_VERSION\n#define CL_TARGET_OPENCL_VERSION WANTED\n#endif\n"
                               "/*\n#define CL_TARGET_OPENCL_VERSION 100 */\n#include <CL/cl.h>\n")
        files = self.copies('#include "config.h"\n' + VERSION)
        self.assertRegex(self.printed(*files, cache=self.cache), r"^target 120\n.*\n  1\n")
        self.assertRegex(self.printed(*files, "--", "-DCL_TARGET_OPENCL_VERSION=200", cache=self.cache), r"^target 200\n.*\n  2\n")
        self.assertEqual(len(self.precompiled()), 1 + 2)  # the standard headers are shared

    def test_a_name_that_a_standard_header_also_has(self):
        self.assertIn("(return y1)", self.ir(API + "int y1; int f(void) { return y1; }"))
        self.assertIn("(return count)", self.ir("namespace std {} using namespace std; int count; int f() { return count; }", name="a.cpp"))

    def test_a_damaged_or_outdated_one_is_made_again(self):
        copy = "#ifndef CL_HPP_\n#define CL_HPP_\nnamespace cl { class Wrapper {}; typedef %s Size; }\n#endif\n"
        header, source = self.write("cl.hpp", copy % "int"), self.write("a.cpp", '#include "cl.hpp"\ncl::Size size;')
        self.assertHolds(self.printed("--dependencies", source, cache=self.cache), "size:int", f"depends {header}\n")
        header.write_text(copy % "float")
        self.assertIn("size:float", self.printed(source, cache=self.cache))
        for path in self.precompiled():
            with open(path, "r+b") as file:
                file.seek(path.stat().st_size // 2)
                file.write(bytes(10000))
            self.assertHolds(self.printed("--dependencies", source, cache=self.cache), "size:float", "precompiled 2")
        max(self.precompiled(), key=lambda path: path.stat().st_size).unlink()
        self.assertHolds(self.printed("--dependencies", source, cache=self.cache), "size:float", "precompiled 2")

    def test_a_folder_that_cannot_be_written(self):
        files = self.copies(API + VERSION)
        self.assertEqual(self.printed("--cache", "/dev/null/none", *files, cache=None), self.printed(*files, cache=None))


if __name__ == "__main__":
    unittest.main()
