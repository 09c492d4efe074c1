"""The sizes of pointers, handles, size_t and long are those of the machine that the code is compiled for."""

import json
import unittest

from programs import INCLUDE, programs
from support import TestCase, lint, sampled

ARM = "--target=armv7-linux-gnueabihf"
# These rely on a pointer having 8 bytes.
WIDE_ONLY = {"arg-address/silent.c", "transfer-size/silent-reused.c"}

SIZES = """#include <CL/cl.h>
#include <stdint.h>
#include <string.h>
void set(cl_context context, cl_mem buffer, size_t size, long number, uintptr_t address) {
    const char *source = "kernel void k(global int *a, uint size, int number, uint address) {}";
    cl_program program = clCreateProgramWithSource(context, 1, &source, 0, 0);
    clBuildProgram(program, 0, 0, "", 0, 0);
    cl_kernel kernel = clCreateKernel(program, "k", 0);
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    clSetKernelArg(kernel, 1, sizeof size, &size);
    clSetKernelArg(kernel, 2, sizeof number, &number);
    clSetKernelArg(kernel, 3, sizeof address, &address);
    clSetKernelArg(kernel, 0, 8, &buffer);
}
"""
NARROW, WIDE, WINDOWS = [13], [10, 11, 12], [10, 12]


class Targets(TestCase):
    def wrong_lines(self, *arguments):
        report = lint("--select", "arg-size", *arguments, cwd=self.folder)
        self.assertEqual(report["coverage"]["gaps"], [])
        return [found["line"] for found in report["diagnostics"]]

    def test_flags(self):
        for name in "a.c", "a.cpp":
            self.write(name, SIZES)
            for flags, lines in ((["-m32"], NARROW), ([ARM], NARROW), (["--target=i686-linux-gnu", "-m64"], WIDE),
                                 (["-target", "aarch64-linux-android21"], WIDE), (["--target=arm64-apple-macos"], WIDE),
                                 ([ARM, "--sysroot=/on/another/machine"], NARROW),
                                 (["--target=x86_64-pc-windows-msvc"], WINDOWS)):
                with self.subTest(name=name, flags=flags):
                    self.assertEqual(self.wrong_lines(name, "--", *flags), lines)

    def test_names_of_compilers(self):
        self.write("a.c", SIZES)
        for compiler, lines in (("ccache /opt/bin/arm-linux-gnueabihf-gcc-12", NARROW), ("aarch64-linux-gnu-g++", WIDE),
                                ("armv7a-linux-androideabi21-clang", NARROW), ("x86_64-linux-gnu-gcc -m32", NARROW),
                                ("x86_64-w64-mingw32-gcc", WINDOWS), ("clang-cl", WINDOWS)):
            with self.subTest(compiler):
                entry = {"directory": str(self.folder), "file": "a.c", "command": f"{compiler} -c a.c"}
                self.write("compile_commands.json", json.dumps([entry]))
                self.assertEqual(self.wrong_lines("a.c"), lines)

    def test_right_programs_stay_silent_with_32_bits(self):
        for program in sampled(program for program in programs() if program.name.startswith("silent")):
            if f"{program.parent.name}/{program.name}" not in WIDE_ONLY:
                with self.subTest(str(program)):
                    both = [lint("--ignore", "advice", "-I", INCLUDE, program, "--", *flags)["diagnostics"]
                            for flags in ([], [ARM])]
                    self.assertEqual(*([(found["rule"], found["line"]) for found in each] for each in both))


if __name__ == "__main__":
    unittest.main()
