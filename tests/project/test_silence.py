"""A run never passes, or says nothing, over OpenCL code that it did not read."""

import json
import os
import unittest

import probes
import support
from probes import HEAD, PROBE

CLEAN = HEAD + "void keep(cl_mem buffer) { clRetainMemObject(buffer); }\n"


class Status(probes.TestCase):
    def assert_fails_the_run(self, name, cause):
        """The report on the rest is still written, and excluding the file accepts it."""
        self.write("clean.c", CLEAN)
        result = self.cllint("--format", "json", "--fail-on", "never", ".")
        self.assertEqual(result.returncode, 2, result.stdout)
        [gap] = json.loads(result.stdout)["coverage"]["gaps"]
        self.assertEqual((gap["kind"], gap["file"]), ("file-failed", name))
        self.assertIn(cause, gap["reason"])
        self.assertEqual(self.cllint("--diff", ".").returncode, 2)
        self.assertEqual(self.cllint("--exclude", name, ".").returncode, 0)

    def test_utf_16(self):
        self.write("a.c", PROBE.encode("utf-16"))
        self.assert_fails_the_run("a.c", "UTF-16")

    def test_a_header_in_utf_16(self):
        self.write("a.h", CLEAN.encode("utf-16"))
        self.assert_fails_the_run("a.h", "UTF-16")

    def test_the_compiler_stops(self):
        self.write("a.c", "int early;\nvoid deep(void) " + "{" * 3000 + "}" * 3000 + "\n" + PROBE)
        self.assert_fails_the_run("a.c", "gave up")

    def test_a_call_that_is_nested_too_deeply(self):
        self.write("a.c", HEAD + "void f(int n) {" + "if (n) ; else " * 600 + "clFinish(0); }\n")
        self.assert_fails_the_run("a.c", "nested")

    def test_files_with_no_opencl_do_not_count(self):
        self.write("clean.c", CLEAN)
        self.write("resource.cpp", "int icon = 101;\n".encode("utf-16"))
        os.truncate(self.write("table.c", "const char table[] = {"), 20 << 20)
        (self.folder / "gone.c").symlink_to("submodule/gone.c")
        report = self.lint(".")
        self.assertEqual((report["coverage"]["files_unrelated"], report["coverage"]["gaps"]), (3, []))

    def test_a_file_that_only_another_configuration_can_read(self):
        self.write("clean.c", CLEAN)
        self.write("a.c", f"{HEAD}#ifdef GPU\n#define TEXT(x) const char *text = #x;\n#endif\nTEXT(__kernel void k() {{}})\n"
                          "#ifdef GPU\nvoid f(cl_command_queue q) { clFinish(q); }\n#endif\n")
        self.assertEqual(self.cllint(".").returncode, 0)

    def test_missing_headers_do_not_count(self):
        self.write("clean.c", CLEAN)
        self.write("a.cpp", f'{HEAD}#include "gone.h"\nvoid Gone::wait(cl_command_queue queue) {{ clFinish(queue); }}\n')
        self.assertEqual(self.cllint(".").returncode, 0)
        self.assertEqual(self.lint(".")["coverage"]["files_incomplete"], 1)


class UnreadCalls(probes.TestCase):
    def unread(self, *arguments):
        coverage = self.lint(*arguments)["coverage"]
        gaps = [gap for gap in coverage["gaps"] if gap["kind"] == "calls-unread"]
        self.assertEqual(coverage["calls_unread"], sum(int(gap["reason"].split()[0]) for gap in gaps))
        return [f"{gap['file']}:{gap['line']}: {gap['reason']}" for gap in gaps]

    def test_behind_an_if(self):
        self.write("a.c", CLEAN + "#if 0 // old\nvoid f(cl_command_queue q) { clFlush(q); clFinish(q); }\n#endif\n")
        self.assertRegex(*self.unread("."), "^a.c:4: 2 calls: '#if 0' is false")
        self.assertIn("did not read 2 OpenCL calls", self.cllint(".").stdout)
        self.assertIn("a.c:4:30: 2 calls", self.cllint("--verbose", ".").stdout)

    def test_in_another_language(self):
        self.write("a.c", CLEAN)
        self.write("Run.java", "class Run { void run() { CL10.clFinish(queue); } }\n")
        self.write("run.py", "import pyopencl as cl\ncl.enqueue_copy(queue, host, buffer)\n")
        self.write("other.py", "jobs.enqueue_copy(1)\n")
        self.assertEqual([gap.split(":")[0] for gap in self.unread(".")], ["Run.java", "run.py"])

    def test_after_a_comment_in_shift_jis(self):
        self.write("a.c", (HEAD + "void f(cl_command_queue q) {\n// \u53ef\u80fd\nclFinish(q);\n}\n").encode("shift-jis"))
        self.assertRegex(*self.unread("."), "^a.c:4: 1 call: the comment above")

    def test_only_calls_count(self):
        self.write("a.cpp", HEAD + """
            #define FINISH(q) clFinish(q)
            #define CHECK(call) do { if (call) throw 1; } while (0)
            struct Loader { cl_int (*clFlush)(cl_command_queue); cl_int clFinish(cl_command_queue); };
            cl_int Loader::clFinish(cl_command_queue q) { return ::clFinish(q); } // clFlush(q)
            void *clSVMAlloc(cl_context, cl_svm_mem_flags, size_t, cl_uint);
            const char *name = "clFlush(q)";
            void f(Loader *loader, cl_command_queue q) { FINISH(q); CHECK(clFlush(q)); loader->clFlush(q); [q] { clFlush(q); }(); }""")
        self.assertEqual(self.unread("."), [])


class Git(probes.TestCase):
    def test_a_tracked_file_is_read_whatever_gitignore_says(self):
        self.write(".gitignore", "lib/\n*_gpu.c\n")
        for name in "a_gpu.c", "b_gpu.c", "lib/deep/c.c", "lib/deep/d.c", "lib/made/e.c":
            self.write(name, PROBE)
        support.run("git", "init", "-q", self.folder)
        support.run("git", "add", "--force", "a_gpu.c", "lib/deep/c.c", cwd=self.folder)
        support.run("git", "config", "core.fsmonitor", "touch ran", cwd=self.folder)
        self.assertEqual(self.flagged("."), ["a_gpu.c", "lib/deep/c.c"])
        self.assertFalse((self.folder / "ran").exists())


if __name__ == "__main__":
    unittest.main()
