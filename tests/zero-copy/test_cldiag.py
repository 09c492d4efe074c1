"""What the modes of cldiag share: the command line, choosing devices, and surviving their drivers."""

import json
import os
import pty
import select
import signal
import subprocess
import unittest
from pathlib import Path

from support import CLDIAG, TestCase, run


class CommandLine(TestCase):
    def test_help_and_version(self):
        self.assertIn("--zero-copy", run(CLDIAG, "--help").stdout)
        self.assertIn("--require", run(CLDIAG, "--zero-copy", "--help").stdout)
        self.assertRegex(run(CLDIAG, "--version").stdout, r"^cldiag \d")

    def test_mistakes_name_their_cause(self):
        for arguments, cause in [
            ([], "choose a mode"),
            (["--zero-copy", "--list-devices"], "cannot be used together"),
            (["--zero-copy", "--colour"], "--colour"),
            (["--zero-copy", "stray"], "'stray'"),
            (["--zero-copy", "--format", "sarif"], "'sarif'"),
            (["--zero-copy", "--timeout", "0"], "--timeout"),
            (["--zero-copy", "--require", "magic"], "use-host-ptr"),
            (["--zero-copy", "--device", "7"], "no device matches '7'"),
            (["--zero-copy", "--output", self.folder / "absent" / "out"], "absent"),
            *((["--zero-copy", "--size", size], f"'{size}'") for size in ["0", "-4", "8X", "", "99999999999T"]),
        ]:
            with self.subTest(arguments):
                result = run(CLDIAG, *arguments, env=self.old_driver())
                self.assertEqual((result.returncode, result.stdout), (2, ""))
                self.assertIn(cause, result.stderr)

    def test_no_platform_says_what_to_install(self):
        result = run(CLDIAG, "--zero-copy", env=self.drivers())
        self.assertEqual(result.returncode, 2)
        self.assertIn("pocl-opencl-icd", result.stderr)

    def test_output_file(self):
        path = self.folder / "the report.json"
        result = run(CLDIAG, "--zero-copy", "--format", "json", "--output", path, env=self.old_driver())
        self.assertEqual((result.returncode, result.stdout, result.stderr), (0, "", ""))
        self.assertEqual(json.loads(path.read_text())["devices"][0]["platform"], "Old Platform")

    def test_links_neither_libclang_nor_a_loader(self):
        self.assertNotRegex(run("ldd", CLDIAG).stdout, "clang|OpenCL")


class Library(TestCase):
    """Oclgrind's own library is a driver with no loader, as those of boards are."""

    def list_devices(self, *wrapper, **variables):
        return run(*wrapper, CLDIAG, "--list-devices", env={**self.drivers(), **variables})

    def setUp(self):
        super().setUp()
        self.driver = self.optional("/usr/lib/oclgrind/liboclgrind-rt.so")

    def test_a_driver_is_found_beside_a_loader_that_does_not_know_it(self):
        (self.folder / "libmali.so").symlink_to(self.driver)
        self.assertIn("Oclgrind", self.list_devices(LD_LIBRARY_PATH=str(self.folder)).stdout)

    def test_a_named_library_is_used(self):
        self.assertIn("Oclgrind", self.list_devices(CLDIAG_OPENCL=str(self.driver)).stdout)

    def test_a_preloaded_one_comes_first(self):
        result = self.list_devices("oclgrind", **self.pocl(), ASAN_OPTIONS="verify_asan_link_order=0")
        self.assertIn("Oclgrind", result.stdout)

    def test_a_wrong_name_says_why(self):
        for name, cause in ("/no/such.so", "/no/such.so: cannot open"), ("libm.so.6", "clGetPlatformIDs"):
            result = self.list_devices(CLDIAG_OPENCL=name)
            self.assertEqual(result.returncode, 2)
            self.assertIn(cause, result.stderr)


class Devices(TestCase):
    def setUp(self):
        super().setUp()
        files = (Path(env["OCL_ICD_VENDORS"]) / "0.icd" for env in (self.old_driver(), self.pocl()))
        self.both = self.drivers(*(file.read_text().strip() for file in files))

    def report(self, *arguments, **variables):
        result = run(CLDIAG, *arguments, "--format", "json", env={**self.both, **variables})
        return result, json.loads(result.stdout)["devices"]

    def test_selection_by_number_type_and_name(self):
        _, devices = self.report("--list-devices")
        old, pocl = sorted(devices, key=lambda device: device["platform"])
        for which, expected in [(old["index"], old), (pocl["index"], pocl), ("GPU", old), ("cpu", pocl),
                                ("old dev", old), ("portable", pocl)]:
            with self.subTest(which):
                self.assertEqual(self.report("--list-devices", "--device", which)[1], [expected])

    def check_costs_one_device(self, name, cause, *arguments, **variables):
        result, devices = self.report("--zero-copy", *arguments, **variables)
        self.assertEqual(result.returncode, 2)
        self.assertEqual([device["verdict"] for device in devices if "error" not in device], ["zero-copy"])
        (lost,) = (device for device in devices if "error" in device)
        self.assertIn(name, lost["name"])
        self.assertRegex(lost["error"], cause)
        self.assertIn(name, result.stderr)

    def test_a_crash_costs_one_device(self):
        self.check_costs_one_device("Old Device", "crashed .* while testing alloc-host-ptr",
                                    OLD_DRIVER_CRASH="clCreateBuffer")

    def test_a_crash_while_listing_costs_one_driver(self):
        self.check_costs_one_device("libold-driver.so", "crashed .* while listing", OLD_DRIVER_CRASH="clGetDeviceIDs")

    def test_so_it_does_in_the_folder_that_ocl_icd_has_another_name_for(self):
        self.check_costs_one_device("libold-driver.so", "while listing", OLD_DRIVER_CRASH="clGetDeviceIDs",
                                    OCL_ICD_VENDORS="", OPENCL_VENDOR_PATH=self.both["OCL_ICD_VENDORS"])

    def test_a_hang_ends_and_is_named(self):
        result = run(CLDIAG, "--zero-copy", "--timeout", "3",
                     env={**self.old_driver(), "OLD_DRIVER_HANG": "clCreateContext"})
        self.assertEqual(result.returncode, 2)
        self.assertIn("Old Device: hung for 3 s while opening the device", result.stderr)

    def test_progress_on_a_terminal_and_no_child_left_after_an_interrupt(self):
        terminal, line = pty.openpty()
        self.addCleanup(os.close, terminal)
        self.addCleanup(os.close, line)
        env = {**os.environ, **self.old_driver(), "OLD_DRIVER_HANG": "clCreateContext", "TERM": "xterm"}
        with subprocess.Popen([CLDIAG, "--zero-copy"], stdout=line, stderr=line, env=env) as parent:
            shown = b""
            while b"Old Device: opening the device" not in shown:
                self.assertTrue(select.select([terminal], [], [], 30)[0], shown)
                shown += os.read(terminal, 4096)
            child = os.pidfd_open(int(Path(f"/proc/{parent.pid}/task/{parent.pid}/children").read_text()))
            self.addCleanup(os.close, child)
            parent.send_signal(signal.SIGTERM)  # to the parent alone, which is harder than Ctrl-C
        self.assertTrue(select.select([child], [], [], 30)[0], "the child outlived cldiag")


if __name__ == "__main__":
    unittest.main()
