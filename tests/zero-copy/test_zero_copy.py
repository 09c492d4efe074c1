"""cldiag --zero-copy on real drivers, and on the tests' own driver for devices that misbehave."""

import json
import mmap
import re
import shutil
import textwrap
import unittest
from pathlib import Path

from support import CLDIAG, TestCase, run

PAGE = mmap.PAGESIZE
TRANSFERS = {"read-write", "pinned-read-write", "copy-host-ptr"}
MAPPED = {"alloc-host-ptr", "use-host-ptr", "malloc"}
LAUNCH = "clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL);"
WORK = {
    "/* fill data */": "for (size_t i = 0; i < count; i++) ((int *)data)[i] = (int)i;",
    "/* run kernels on buffer */": "clSetKernelArg(kernel, 0, sizeof buffer, &buffer);" + LAUNCH,
    "/* run kernels on data, with clSetKernelArgSVMPointer */": "clSetKernelArgSVMPointer(kernel, 0, data);" + LAUNCH,
    "/* read data */": "for (size_t i = 0; i < count; i++) right += ((int *)data)[i] == 2 * (int)i;",
}


def says(row, kind):
    return next(evidence["says"] for evidence in row["evidence"] if evidence["kind"] == kind)


def rows_of(device, *strategies):
    rows = [row for row in device["zero_copy"] if row["strategy"] in strategies]
    assert {row["strategy"] for row in rows} == set(strategies)
    return rows


class ZeroCopyTest(TestCase):
    def cldiag(self, env, *arguments, status=0):
        result = run(CLDIAG, "--zero-copy", *arguments, env=env)
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def survey(self, env, *arguments, status=0):
        report = json.loads(self.cldiag(env, "--format", "json", *arguments, status=status).stdout)
        self.assertEqual(report["version"], 1)
        (device,) = report["devices"]
        return device

    def old(self, mode):
        return {**self.old_driver(), "OLD_DRIVER_MODE": mode}


class RealDrivers(ZeroCopyTest):
    def check_shares_everything(self, device):
        for row in device["zero_copy"]:
            expected = "copy" if row["strategy"] in TRANSFERS else "zero-copy"
            self.assertEqual((row["verdict"], says(row, "kernel"), row["data"]), (expected, expected, "right"), row)
        self.assertEqual(device["rule"], {"alignment": 4, "size_multiple": 4})
        self.assertEqual(device["verdict"], "zero-copy")
        self.assertEqual(device["sub_buffers"]["data"], "right")

    def test_pocl(self):
        device = self.survey(self.pocl())
        self.check_shares_everything(device)
        rows_of(device, *TRANSFERS, *MAPPED, "sub-buffer", "svm-coarse", "svm-fine")
        self.assertEqual(device["sub_buffers"]["enforced_alignment"], 128)

        wrapped = rows_of(device, "use-host-ptr")
        steps = {2**power for power in range(2, PAGE.bit_length())}
        self.assertEqual({row["alignment"] for row in wrapped}, steps)
        self.assertEqual({row["size"] % PAGE or PAGE for row in wrapped}, steps)

    def test_oclgrind_shares_although_it_reports_no_unified_memory(self):
        self.check_shares_everything(self.survey(self.oclgrind()))
        self.assertEqual(self.cldiag(self.oclgrind()).stderr, "", "Oclgrind objects to how the API is used")

    def test_integrated_intel_wants_multiples_of_64(self):
        for family in "tgllp", "skl":
            with self.subTest(family):
                device = self.survey(self.intel(family), "--size", "1M")
                self.assertFalse(device["executes_kernels"])
                self.assertEqual(device["rule"], {"alignment": 64, "size_multiple": 64})
                for row in rows_of(device, *MAPPED, *TRANSFERS, "sub-buffer"):
                    shares = row["strategy"] not in TRANSFERS and (
                        row["strategy"] == "alloc-host-ptr" or row["alignment"] % 64 == row["size"] % 64 == 0)
                    self.assertEqual(row["verdict"], "zero-copy" if shares else "copy", row)
                    self.assertEqual((says(row, "kernel"), says(row, "timing")), ("unknown", "unknown"))

    def test_discrete_intel_copies_despite_its_good_hint(self):
        device = self.survey(self.intel("dg1"))
        self.assertEqual(device["verdict"], "copy")
        self.assertNotIn("rule", device)
        for row in rows_of(device, *MAPPED, "sub-buffer"):
            self.assertEqual(row["verdict"], "copy")
            hints = {(hint["call"], hint["level"], hint["meaning"]) for hint in row["hints"]}
            self.assertIn(("clCreateBuffer", "good", "promise"), hints)
            copies_at = {call for call, _, meaning in hints if meaning == "copy"}
            self.assertLessEqual({"clEnqueueMapBuffer", "clEnqueueUnmapMemObject"}, copies_at)
            self.assertNotIn("unrecognised", {meaning for _, _, meaning in hints})

    def test_any_size_gives_the_same_rule(self):
        for size in 4, 100, 1000001:
            with self.subTest(size):
                device = self.survey(self.oclgrind(), "--size", size)
                self.check_shares_everything(device)
                self.assertEqual(rows_of(device, "alloc-host-ptr")[0]["size"], size)

    def test_require(self):
        self.cldiag(self.oclgrind(), "--require", "use-host-ptr", "--require", "alloc-host-ptr")
        for strategy, reason in ("copy-host-ptr", "a copy"), ("svm-fine", "not offered"):
            self.assertIn(reason, self.cldiag(self.oclgrind(), "--require", strategy, status=1).stderr)
        self.assertIn("not proved", self.cldiag(self.old_driver(), "--require", "malloc", status=1).stderr)

    def test_require_is_about_the_size_asked_for(self):
        self.cldiag(self.intel("tgllp"), "--require", "use-host-ptr", "--size", 4160)
        self.cldiag(self.intel("tgllp"), "--require", "use-host-ptr", "--size", 4100, status=1)

    def test_verbose_shows_every_row_and_hint(self):
        brief, verbose = (self.cldiag(self.intel("tgllp"), *flags).stdout for flags in ([], ["--verbose"]))
        self.assertIn("pointer is a multiple of 64 and the size a multiple of 64", brief)
        self.assertNotIn("Performance hint", brief)
        self.assertIn("use-host-ptr (alignment 32, 8 MiB): copy", verbose)
        self.assertIn("clCreateBuffer [bad, copy] Performance hint", verbose)

    def test_needs_no_file_beside_it(self):
        alone = shutil.copy(CLDIAG, self.folder)
        result = run(alone, "--zero-copy", env=self.oclgrind(), cwd=self.folder)
        self.assertIn("Zero-copy is possible", result.stdout)


class Recipes(ZeroCopyTest):
    def check_runs(self, code):
        for comment, work in WORK.items():
            code = code.replace(comment, work)
        host = (Path(__file__).parent / "recipe_host.c.in").read_text()
        program = self.folder / "recipe"
        built = run("cc", "-std=c11", "-Wall", "-Wextra", "-Werror", "-o", program,
                    self.write("recipe.c", host.replace("@RECIPE@", code)), "-lOpenCL")
        self.assertEqual(built.returncode, 0, built.stderr)
        self.assertEqual(run(program, env=self.pocl()).returncode, 0)

    def test_the_printed_code_runs(self):
        self.check_runs(textwrap.dedent("\n".join(re.findall("^    .*", self.cldiag(self.pocl()).stdout, re.M))))

    def test_the_code_of_every_strategy_runs(self):
        rows = [row for row in self.survey(self.pocl())["zero_copy"] if "code" in row]
        self.assertEqual(len(rows), 6)
        for row in rows:
            with self.subTest(row["strategy"]):
                self.check_runs(row["code"])


class OldDriver(ZeroCopyTest):
    def test_lacks_sub_buffers_and_crashes_nothing(self):
        device = self.survey(self.old_driver())
        self.assertEqual(device["sub_buffers"], {"exist": False})
        self.assertEqual({row["strategy"] for row in device["zero_copy"]}, MAPPED | TRANSFERS)
        self.assertEqual({row["verdict"] for row in rows_of(device, *MAPPED)}, {"unknown"})
        self.assertIn("Sub-buffers: none", self.cldiag(self.old_driver()).stdout)

    def test_sizes_fit_the_device(self):
        device = self.survey(self.old_driver(), "--size", "1T")
        self.assertEqual([row for row in device["zero_copy"] if "error" in row], [])
        self.assertIn("cut from 1 TiB", self.cldiag(self.old_driver(), "--size", "1T").stdout)

    def test_a_kernel_exposes_copies_where_there_are_no_hints(self):
        device = self.survey(self.old("discrete"))
        self.assertEqual({(row["verdict"], says(row, "kernel"), row["data"]) for row in device["zero_copy"]},
                         {("copy", "copy", "right")})
        self.assertIn("the fastest transfer", self.cldiag(self.old("discrete")).stdout)

    def test_a_driver_that_hides_its_copies_is_not_believed(self):
        (row,) = rows_of(self.survey(self.old("eager")), "malloc")
        self.assertEqual((says(row, "kernel"), row["verdict"], row["disputed"]), ("zero-copy", "unknown", True))

    def check_flushes(self, mode):
        device = self.survey(self.old(mode))
        self.assertEqual(device["rule"], {"alignment": 64, "size_multiple": 4})
        for row in rows_of(device, "alloc-host-ptr", "use-host-ptr"):
            shares = row["strategy"] == "alloc-host-ptr" or row["alignment"] >= 64
            self.assertEqual((row["verdict"], row["data"]), ("zero-copy" if shares else "copy", "right"), row)
        return rows_of(device, "alloc-host-ptr")[0]

    def test_writes_that_show_once_evicted_are_in_shared_memory(self):
        self.assertTrue(self.check_flushes("incoherent")["flushes"])
        self.assertIn("Memory is shared but caches are not", self.cldiag(self.old("incoherent")).stdout)

    def test_a_time_that_is_too_short_for_a_copy_is_a_flush(self):
        self.assertTrue(self.check_flushes("flushing")["flushes"])

    def test_a_flush_that_hides_every_write_is_not_called_a_copy(self):
        device = self.survey(self.old("hidden"))
        (row,) = rows_of(device, "alloc-host-ptr")
        self.assertEqual((device["verdict"], row["verdict"], says(row, "kernel")), ("unknown", "unknown", "copy"))
        self.assertIn("too fast for a copy", self.cldiag(self.old("hidden")).stdout)

    def test_wrong_data_is_a_finding(self):
        device = self.survey(self.old("lossy"), status=1)
        self.assertEqual({(row["data"], row["verdict"]) for row in rows_of(device, *MAPPED)}, {("wrong", "unknown")})
        self.assertIn(device["recommended"], TRANSFERS)

    def test_unknown_wording_is_shown_and_not_guessed_at(self):
        (row,) = rows_of(self.survey(self.old("chatty")), "alloc-host-ptr")
        self.assertEqual(says(row, "hint"), "unknown")
        self.assertEqual(row["hints"][0], {"call": "clEnqueueMapBuffer", "level": "good", "meaning": "unrecognised",
                                           "text": "Splendid: \x1b[31mzero copies at all"})
        self.assertIn(r"Splendid: \x1b[31mzero", self.cldiag(self.old("chatty"), "--verbose").stdout)


if __name__ == "__main__":
    unittest.main()
