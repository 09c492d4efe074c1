"""--fix and --diff: what they change, and all that they must leave alone."""

import errno
import os
import resource
import struct
import subprocess
import time
import unittest

from cli import ERROR, INCLUDER, SECOND_ERROR, WARNING, TestCase, mended, program
from support import CLLINT, run

SOURCE = program(ERROR, SECOND_ERROR)


class Fixing(TestCase):
    def test_unsafe_fixes_wait_to_be_asked_for(self):
        unused = "// cllint-disable-next-line leak"
        first, second = self.write("a.c", SOURCE), self.write("b.c", program(unused, "n++;"))
        self.assertIn("Applied 2 fixes. 1 warning", self.cllint(".", "--fix", status=1).stdout)
        self.assertEqual((first.read_text(), second.read_text()), (mended(SOURCE), program(unused, "n++;")))
        self.cllint(".", "--fix", "--unsafe-fixes", status=0)
        self.assertEqual(second.read_text(), program("n++;"))

    def test_fixes_at_one_place_and_fixes_in_steps_all_arrive(self):
        path = self.write("a.c", """#include <CL/cl.h>
void use(cl_context context, int n)
{
    cl_mem a = clCreateBuffer(context, 0, 4, NULL, NULL);
    cl_mem b = clCreateBuffer(context, 0, 4, NULL, NULL);
    if (n == 1)
        return;
    if (n == 2) {
        return;
    }
}
""")
        self.assertEqual(self.cllint("a.c", "--fix", "--unsafe-fixes", "--select", "leak", status=0).stderr, "")
        self.assertEqual([path.read_text().count(f"clReleaseMemObject({name});") for name in "ab"], [3, 3])

    def test_instances_of_a_template_do_not_convert_back_and_forth(self):
        source = """#include <CL/cl.h>
template <typename T> void use(cl_context context, const char *source, short value)
{
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, "", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    clSetKernelArg(kernel, 0, sizeof(T), &value);
}
void both(cl_context context)
{
    use<int>(context, "kernel void k(int n) {}", 1);
    use<long>(context, "kernel void k(long n) {}", 1);
}
"""
        path = self.write("a.cpp", source)
        result = self.cllint("a.cpp", "--fix", "--unsafe-fixes", "--select", "arg-size", status=1)
        self.assertIn("the finding would remain", result.stderr)
        self.assertEqual(path.read_text(), source)

    def test_other_bytes_the_mode_and_links_are_kept(self):
        content = b"\xef\xbb\xbf// caf\xe9\r\n" + SOURCE.replace("\n", "\r\n").rstrip().encode()
        for name in "plain.c", "hard.c", "target.c":
            self.write(name, content).chmod(0o764)
        os.link(self.folder / "hard.c", self.folder / "twin")
        (self.folder / "soft.c").symlink_to("target.c")
        self.cllint("plain.c", "hard.c", "soft.c", "--fix", status=0)
        self.assertTrue((self.folder / "soft.c").is_symlink())
        self.assertEqual(len(os.listdir(self.folder)), 5)
        for path in self.folder.iterdir():
            self.assertEqual(path.read_bytes(), content.replace(b"sizeof(&n)", b"sizeof(n)"), path)
            self.assertEqual(path.stat().st_mode & 0o777, 0o764)

    def test_access_lists_and_attributes_are_kept(self):
        # The owner and user 1234 may write, and the group may not.
        entries = [(1, 6, -1), (2, 6, 1234), (4, 0, -1), (0x10, 6, -1), (0x20, 0, -1)]
        access = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
        listed, plain = self.write("a.c", SOURCE), self.write("b.c", SOURCE)
        try:
            os.setxattr(listed, "system.posix_acl_access", access)
            os.setxattr(listed, "user.origin", b"here")
            os.setxattr(self.folder, "system.posix_acl_default", access)  # for any new file
        except OSError as error:
            if error.errno != errno.ENOTSUP:
                raise
            self.skipTest("the file system has no access lists")

        def state():
            return [(path.stat().st_mode, {name: os.getxattr(path, name) for name in os.listxattr(path)})
                    for path in (listed, plain)]
        before = state()
        self.cllint(".", "--fix", status=0)
        self.assertEqual((listed.read_text(), plain.read_text(), state()), (mended(SOURCE), mended(SOURCE), before))

    def test_fixes_that_undo_each_other_are_dropped(self):
        source = """#include <CL/cl.h>
static void use(cl_context context, const char *source)
{
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, "", NULL, NULL);
    clReleaseKernel(clCreateKernel(program, "blur_x", NULL));
}
"""
        path = self.write("use.h", source)
        for name in "xy":
            self.write(f"{name}.cpp", f'#include "use.h"\nint main() {{ use(NULL, "kernel void blur_{name}(void) {{}}"); }}\n')
        result = self.cllint(".", "--fix", "--unsafe-fixes", "--select", "kernel-name", status=1)
        self.assertIn("another fix would undo it", result.stderr)
        self.assertEqual(path.read_text(), source)

    def test_nothing_outside_the_paths_is_edited(self):
        outside = [self.write(name, SOURCE) for name in ("include/run.h", "elsewhere/b.c")]
        self.write("src/a.c", INCLUDER.format("../include/run.h"))
        (self.folder / "src/b.c").symlink_to("../elsewhere/b.c")
        self.assertIn("run.h is not among the files to check", self.cllint("src", "--fix", status=1).stderr)
        self.assertEqual([path.read_text() for path in outside], [SOURCE] * 2)
        self.cllint("src", "include", "--fix")
        self.assertEqual([path.read_text() for path in outside], [mended(SOURCE), SOURCE])

    def test_a_read_only_file_is_left(self):
        path = self.write("a.c", SOURCE)
        path.chmod(0o444)
        self.assertIn("a.c is read-only", self.cllint(".", "--fix", status=1).stderr)
        self.assertEqual(path.read_text(), SOURCE)

    def test_a_fix_that_would_not_compile_is_dropped_and_the_others_stay(self):
        source = "#include <stdlib.h>\n" + program(ERROR, "\n#pragma GCC poison free\n", WARNING, SECOND_ERROR)
        path = self.write("a.c", source)
        result = self.cllint(".", "--fix", "--unsafe-fixes", status=1)
        self.assertRegex(result.stderr, "the fix for large-stack-object was dropped, since it would not compile: .*poison")
        self.assertNotIn("fixable", result.stdout)
        self.assertEqual(path.read_text(), mended(source))

    def test_a_file_that_cannot_be_written_in_full_leaves_all_as_they_were(self):
        self.write("a.c", SOURCE)
        self.write("b.c", SOURCE + "\n" * 100000)
        before = {path: path.read_bytes() for path in self.folder.iterdir()}
        result = self.cllint(".", "--fix", "--no-cache", status=2,
                             preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50000, 50000)))
        self.assertRegex(result.stderr, "cannot write .*b.c: File too large; no file was changed")
        self.assertEqual({path: path.read_bytes() for path in self.folder.iterdir()}, before)

    def test_bare_carriage_returns_are_kept(self):
        source = "// A comment.\n" + program(ERROR, SECOND_ERROR, WARNING)
        plain, old = self.write("a.c", source), self.write("b.c", source.replace("\n", "\r"))
        for name in "a.c", "b.c":
            self.cllint(name, "--fix", "--unsafe-fixes", status=0)
        self.assertEqual(old.read_bytes(), plain.read_bytes().replace(b"\n", b"\r"))

    def test_a_kill_leaves_each_file_whole(self):
        paths = [self.write(f"{number:02}/a.c", SOURCE) for number in range(30)]
        # The first moment is while new texts are written, and the second while they take their places.
        for has_begun in (lambda: len(os.listdir(paths[0].parent)) > 1), (lambda: paths[0].read_text() != SOURCE):
            with subprocess.Popen([CLLINT, "--no-cache", "--fix", "."], cwd=self.folder,
                                  stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
                while process.poll() is None and not has_begun():
                    pass
                process.kill()
            self.assertLessEqual({path.read_text() for path in paths}, {SOURCE, mended(SOURCE)})
        self.assertEqual(paths[0].read_text(), mended(SOURCE))
        self.cllint(".", "--fix", status=0)
        self.assertEqual({path.read_text() for path in paths}, {mended(SOURCE)})

    def test_the_patch_is_what_fix_would_do(self):
        far_apart = program(ERROR, *["n++;"] * 9, SECOND_ERROR, WARNING)
        contents = {"a b.c": far_apart, 'sub/"é\t.c': SOURCE.rstrip(), "dos.c": "\ufeff" + far_apart.replace("\n", "\r\n")}
        for folder in "patched", "fixed":
            for name, content in contents.items():
                self.write(f"{folder}/{name}", content)
        self.cllint(".", "--diff", "--unsafe-fixes", "-o", "../fixes.patch", cwd=self.folder / "patched", status=1)
        self.assertEqual(run("diff", "-r", "patched", "fixed", cwd=self.folder).stdout, "")
        self.assertEqual(run("git", "apply", "../fixes.patch", cwd=self.folder / "patched").returncode, 0)
        self.cllint("fixed", "--fix", "--unsafe-fixes", status=0)
        self.assertEqual(run("diff", "-r", "patched", "fixed", cwd=self.folder).stdout, "")
        self.assertEqual(self.cllint("patched", "--diff", status=0).stdout, "")

    def test_a_file_that_is_saved_meanwhile_is_left(self):
        path = self.write("a.c", SOURCE)
        # The baseline is read before the sources, so a pipe in its place holds the run while the file is saved.
        os.mkfifo(self.folder / "baseline")
        with subprocess.Popen([CLLINT, "--no-cache", "--baseline", "baseline", "--fix", "a.c"], cwd=self.folder,
                              stderr=subprocess.PIPE, text=True) as process:
            with open(self.folder / "baseline", "w") as pipe:
                path.write_text(SOURCE + "// saved\n")
                os.utime(path, (time.time(),) * 2)  # the file system's own clock is coarse
                pipe.write('{"version": 1, "findings": []}')
            self.assertIn("has changed since it was read", process.stderr.read())
        self.assertEqual((process.returncode, path.read_text()), (2, SOURCE + "// saved\n"))


if __name__ == "__main__":
    unittest.main()
