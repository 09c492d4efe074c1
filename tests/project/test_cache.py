"""The cache changes the time that a run takes, and nothing else."""

import os
import random
import shutil
import time
import unittest
from concurrent.futures import ThreadPoolExecutor

import probes
import support
from probes import PROBE, probe_if


class Invalidation(probes.TestCase):
    def setUp(self):
        super().setUp()
        self.write("late/lib/settings.h", "#define ON 0\n")
        self.write("early/lib/other.h", "")
        self.write("a.c", probe_if("ON", '#include "lib/settings.h"'))
        self.write("b.c", probe_if("0"))
        self.arguments = ["-Iearly", "-Ilate", "a.c", "b.c"]
        self.assertEqual(self.parsed(*self.arguments), ["a.c", "b.c"])

    def assert_only_a_changes(self):
        self.assertEqual(self.parsed(*self.arguments), ["a.c"])
        self.assertEqual(self.flagged(*self.arguments), ["a.c"])

    def test_dates_and_unrelated_files_change_nothing(self):
        os.utime(self.folder / "a.c", (1, 1))
        os.utime(self.folder / "late/lib/settings.h", (1, 1))
        self.write("early/lib/new.h", "")
        self.assertEqual(self.parsed(*self.arguments), [])

    def test_a_changed_file(self):
        self.write("a.c", PROBE)
        self.assert_only_a_changes()

    def test_a_header_that_keeps_its_size_and_date(self):
        before = (self.folder / "late/lib/settings.h").stat()
        os.utime(self.write("late/lib/settings.h", "#define ON 1\n"), ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assert_only_a_changes()

    def test_files_that_are_old_enough_to_go_unread(self):
        self.write("c.c", probe_if("defined HAVE_OPENCL", "#include <lib/other.h>"))
        self.write("d.c", b"\0")
        self.write("e.c", "int unrelated;")
        time.sleep(3)
        expected = self.cllint("--no-cache", "--verbose", ".").stdout, self.work("--no-cache", ".")
        for _ in range(2):
            self.assertEqual((self.cllint("--verbose", ".").stdout, self.work(".")), expected)
        self.assertEqual(self.flagged(*self.arguments), [])
        self.test_a_header_that_keeps_its_size_and_date()

    def test_a_header_that_appears_earlier_on_the_path(self):
        self.write("early/lib/settings.h", "#define ON 1\n")
        self.assert_only_a_changes()

    def test_a_header_that_appears_beside_the_file(self):
        self.write("lib/settings.h", "#define ON 1\n")
        self.assert_only_a_changes()

    def test_a_header_that_hides_a_system_one(self):
        self.write("a.c", probe_if("ON", "#include <ctype.h>"))
        self.assertEqual(self.flagged(*self.arguments), [])
        self.write("early/ctype.h", "#define ON 1\n")
        self.assert_only_a_changes()

    def test_a_header_that_was_missing(self):
        self.write("a.c", probe_if("ON", "#include <generated>"))
        self.assertEqual(self.flagged(*self.arguments), [])
        self.write("late/generated", "#define ON 1\n")
        self.assert_only_a_changes()

    def test_a_header_that_is_only_asked_about(self):
        self.write("a.c", probe_if("__has_include(<lib/optional.h>)"))
        self.assertEqual(self.flagged(*self.arguments), [])
        self.write("late/lib/optional.h", "")
        self.assert_only_a_changes()

    def test_a_header_that_hides_a_precompiled_one(self):
        files = [self.write(f"{index}.c", probe_if("defined HIDDEN", "#include <math.h>")).name for index in range(5)]
        self.write("system/other.h", "")
        self.write("path/math.h", "#ifndef _MATH_H\n#define HIDDEN\n#endif\n")
        arguments = [*files, "--", "-isystem", "system"]
        self.assertEqual(self.flagged(*arguments), [])
        self.assertEqual(self.flagged(*arguments, env={"CPATH": str(self.folder / "path")}), files)
        self.write("system/math.h", "#ifndef _MATH_H\n#define HIDDEN\n#endif\n")
        self.assertEqual(self.flagged(*arguments), files)

    def test_flags(self):
        self.assertEqual(self.parsed("-DX", *self.arguments), ["a.c", "b.c"])


class Kernels(probes.TestCase):
    """The host file stays the same, and the findings must still follow its kernel."""

    HOST = probes.HEAD + """#include <stdio.h>
        cl_int set(cl_context context, int value) {
            static char text[4096];
            const char *source = text;
            fread(text, 1, sizeof text - 1, fopen("scale.src", "r"));
            cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
            clBuildProgram(program, 0, NULL, "-I .", NULL, NULL);
            return clSetKernelArg(clCreateKernel(program, "scale", NULL), 1, sizeof value, &value);
        }"""

    def assert_rules(self, expected):
        for _ in "changed", "unchanged":
            report = self.lint("--select", "arguments", ".")
            self.assertEqual([found["rule"] for found in report["diagnostics"]], expected)

    def test_a_kernel_appears_and_then_it_and_its_header_change(self):
        self.write("a.c", self.HOST)
        self.write("types.h", "typedef int count_t;\n")
        self.assert_rules([])
        self.write("scale.src", "kernel void scale(int a) {}")
        self.assert_rules(["arg-index"])
        self.write("scale.src", '#include "types.h"\nkernel void scale(int a, count_t b) {}')
        self.assert_rules([])
        self.write("types.h", "typedef long count_t;\n")
        self.assert_rules(["arg-size"])

    def test_settings(self):
        self.write("a.c", probes.HEAD + "void f(cl_device_id device) { clRetainDevice(device); }")
        self.assertEqual(self.flagged("--select", "api-version", "."), [])
        self.write(".cllint.json", '{"opencl-version": "1.1"}')
        self.assertEqual(self.flagged("--select", "api-version", "."), ["a.c"])


class SameOutput(probes.TestCase):
    """On the test data of a few rules, which has C, C++, kernels and files that do not compile."""

    def setUp(self):
        super().setUp()
        for rule in ("handle-arithmetic", "handle-cast"):
            shutil.copytree(support.TESTDATA / "rules" / rule, self.folder / rule)
        self.expected = self.output("--no-cache", "--jobs", "1")

    def output(self, *options, **how):
        result = self.cllint("--format", "json", *options, ".", **how)
        self.assertEqual(result.returncode, 1, result.stderr)
        return result.stdout

    def test_off_cold_and_warm_at_any_jobs(self):
        self.assertEqual(self.output("--no-cache", "--jobs", "7"), self.expected)
        self.assertFalse((self.folder / ".cache").exists())
        for jobs in "3", "1", "16":
            self.assertEqual(self.output("--jobs", jobs), self.expected)

    def test_a_warm_run_never_loads_libclang(self):
        def loads_libclang():
            logs = self.folder / ".logs"
            shutil.rmtree(logs, ignore_errors=True)
            logs.mkdir()
            self.output(env={"LD_DEBUG": "files", "LD_DEBUG_OUTPUT": str(logs / "log")})
            return any("libclang" in log.read_text() for log in logs.iterdir())

        self.assertEqual([loads_libclang(), loads_libclang()], [True, False])

    def test_concurrent_runs_and_then_damage(self):
        with ThreadPoolExecutor() as pool:
            self.assertEqual(list(pool.map(lambda _: self.output(), range(3))), [self.expected] * 3)
        chance = random.Random(1)
        for path in sorted((self.folder / ".cache").glob("*/*/*")):
            content = bytearray(path.read_bytes() or b"x")
            place = chance.randrange(len(content))
            content[place] ^= 0x10
            path.write_bytes(chance.choice([content, content[:place], b""]))
        self.assertEqual(self.output(), self.expected)
        self.assertEqual(self.parsed("."), [])

    def test_a_cache_that_cannot_be_written(self):
        self.write(".cache", "a file, where a folder is wanted")
        self.assertEqual(self.output(), self.expected)


if __name__ == "__main__":
    unittest.main()
