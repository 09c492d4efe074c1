"""cldiag --run sees each call once, however the program comes by OpenCL, and says where it cannot."""

import shutil
import unittest

from runs import PROGRAMS, RunTestCase, findings, line_of
from support import CLDIAG, VENDORS, run

SOURCE = PROGRAMS / "any-loader.c"
OPENER = """#include <dlfcn.h>
    int main(int count, char **words) { return ((int (*)(void))dlsym(dlopen(words[1], FLAGS), "main"))(); }"""


class LoaderTestCase(RunTestCase):
    def build(self, name, *words):
        output = self.folder / name
        output.parent.mkdir(exist_ok=True)
        result = run("cc", "-g", "-w", "-o", output, *words, "-ldl")
        self.assertEqual(result.returncode, 0, result.stderr)
        return output

    def small_loader(self, *words):
        driver = (VENDORS / "pocl.icd").read_text().strip()
        return [f'-DDRIVER="{driver}"', PROGRAMS / "small-loader.c", *words]

    def shared_loader(self, *words):
        return self.build("vendor/libOpenCL.so.1", "-shared", "-fPIC", "-Wl,-soname,libOpenCL.so.1", *self.small_loader(*words))

    def plugin(self, flags, *libraries):
        """The command that runs the program as a library."""
        return [self.build("opener", f"-DFLAGS={flags}", "-D_GNU_SOURCE", self.write("opener.c", OPENER)),
                self.build("plugin.so", "-shared", "-fPIC", SOURCE, *libraries)]


class Seen(LoaderTestCase):
    def assert_seen(self, *command, env=None, calls=7):
        env = {**self.pocl(), **(env or {})}
        result = self.watch(*command, env=env)
        self.assertEqual(result.stdout, run(*command, env=env).stdout)
        self.assertEqual(findings(result.report), {(line_of(SOURCE, "a double for"), "error", "arg-size")})
        self.assertEqual((result.report["run"]["calls"], result.report["run"]["not_watched"]), (calls, []))

    def test_a_loader_without_layers(self):
        for flags in [], ["-Wl,-z,now,-z,relro", "-fno-plt"], ["-Wl,-Bsymbolic"]:
            with self.subTest(flags):
                loader = self.shared_loader(*flags)
                self.assert_seen(self.build("app", SOURCE, "-lOpenCL"), env={"LD_LIBRARY_PATH": str(loader.parent)})

    def test_an_rpath(self):
        self.assert_seen(self.build("app", SOURCE, self.shared_loader(), "-Wl,-rpath,$ORIGIN/vendor", "-fno-plt"))

    def test_dlopen_and_dlsym(self):
        for library in "libOpenCL.so.1", self.shared_loader():
            with self.subTest(library):
                self.assert_seen(self.build("app", f'-DLIBRARY="{library}"', SOURCE))

    def test_a_library_that_is_opened_locally(self):
        self.assert_seen(*self.plugin("RTLD_NOW", self.shared_loader(), "-Wl,-rpath,$ORIGIN/vendor"))

    def test_a_library_that_is_bound_deeply_to_a_loader_with_layers(self):
        self.assert_seen(*self.plugin("RTLD_NOW|RTLD_DEEPBIND", "-lOpenCL"))

    def test_oclgrind(self):
        if not shutil.which("oclgrind"):
            self.skipTest("oclgrind is not installed")
        self.assert_seen("oclgrind", self.build("app", SOURCE, "-lOpenCL"))

    def test_a_child_with_a_cleared_environment(self):
        vendors = self.pocl()["OCL_ICD_VENDORS"]
        program = self.build("app", SOURCE, "-lOpenCL")
        self.assert_seen("env", "-i", f"OCL_ICD_VENDORS={vendors}", "LD_PRELOAD=libm.so.6", f"HOME={self.folder}", program)
        for start in ['execle(words[1], words[1], NULL, environment)',
                      'posix_spawn(&(pid_t){0}, words[1], NULL, NULL, words + 1, environment) || wait(NULL) < 0']:
            with self.subTest(start):
                starter = self.write("starter.c", f"""#include <spawn.h>\n#include <unistd.h>\n#include <sys/wait.h>
                    int main(int count, char **words) {{
                        char *environment[] = {{"OCL_ICD_VENDORS={vendors}", "HOME={self.folder}", NULL}};
                        return {start};
                    }}""")
                self.assert_seen(self.build("starter", starter), program)

    def test_a_program_that_is_built_with_a_sanitizer(self):
        env = {"ASAN_OPTIONS": "detect_leaks=0", "TSAN_OPTIONS": "report_bugs=0"}
        for name in "address", "thread":
            with self.subTest(name):
                program = self.build("app", f"-fsanitize={name}", SOURCE, "-lOpenCL")
                if run("sh", "-c", '"$0" 2>&1', program, env={**self.pocl(), **env}).returncode:
                    self.skipTest("this sanitizer does not work on this kernel")
                self.assert_seen(program, env=env)


class Lookups(LoaderTestCase):
    def test_dlsym_answers_as_it_would_have(self):
        self.build("libnext.so", "-shared", "-fPIC", self.write("next.c", """#define _GNU_SOURCE
            #include <dlfcn.h>
            int getpid(void) { return ((int (*)(void))dlsym(RTLD_NEXT, "getpid"))() > 0; }"""))
        program = self.build("app", self.write("main.c", r"""#define _GNU_SOURCE
            #include <dlfcn.h>
            #include <stdio.h>
            static void ask(void *scope, const char *name) { int has = dlsym(scope, name) != 0; printf("%d%d ", has, dlerror() != 0); }
            int main(void) {
                ask(RTLD_DEFAULT, "clFinish"), ask(dlopen(0, RTLD_LAZY), "clFinish");
                void *small = dlopen(SMALL, RTLD_LAZY | RTLD_GLOBAL);
                ask(small, "clSetKernelArg"), ask(small, "clFinish"), ask(RTLD_DEFAULT, "clSetKernelArg");
                printf("%d\n", getpid());
            }"""), f'-DSMALL="{self.shared_loader()}"', self.folder / "libnext.so")
        self.assertEqual({run(program).stdout, self.watch(program).stdout}, {"01 01 10 01 10 1\n"})

    def test_a_weak_reference_finds_no_platform_where_there_is_no_library(self):
        source = self.write("main.c", """__attribute__((weak)) int clGetPlatformIDs();
            int main(void) { return clGetPlatformIDs && clGetPlatformIDs(0, 0, &(int){0}) == 0; }""")
        self.assertEqual(self.watch(self.build("app", source)).returncode, 0)


class Unseen(LoaderTestCase):
    def assert_unseen(self, cause, *command, env=None):
        result = run(CLDIAG, "--run", "--ignore", "all", *command, env={**self.pocl(), **(env or {})})
        self.assertEqual(result.returncode, 2, result.stderr)
        self.assertRegex(result.stderr, f"Not watched: .*{cause}")
        self.assertNotIn("made no OpenCL calls", result.stderr)

    def test_a_loader_that_is_linked_statically_even_behind_a_script(self):
        program = self.build("app", SOURCE, *self.small_loader())
        self.assert_unseen("has OpenCL linked in statically", program)
        self.assert_unseen("calls to .*pocl", "sh", "-c", program)

    def test_a_library_that_is_bound_deeply_to_a_loader_without_layers(self):
        self.assert_unseen("RTLD_DEEPBIND", *self.plugin("RTLD_NOW|RTLD_DEEPBIND", self.shared_loader(), "-Wl,-rpath,$ORIGIN/vendor"))

    def test_a_static_program(self):
        self.assert_unseen("is linked statically", self.build("app", "-static", self.write("main.c", "int main(void) {}")))

    def test_a_second_library(self):
        source = self.write("main.c", f"""#include <dlfcn.h>
            int main(void) {{ clGetPlatformIDs(0, 0, &(int){{0}}); dlsym(dlopen("{self.shared_loader("-Wl,-soname,other")}", 1), "clSetKernelArg"); }}""")
        self.assert_unseen("the second library", self.build("app", "-std=gnu99", source, "-lOpenCL"))

    def test_a_shell_command_after_the_environment_was_cleared(self):
        source = self.write("main.c", '#include <stdlib.h>\nint main(void) { clearenv(); return system("true secret"); }')
        self.assert_unseen("'true', which a shell ran", self.build("app", source))

    def test_no_platform(self):
        source = self.write("main.c", "int clGetPlatformIDs(); int main(void) { clGetPlatformIDs(0, 0, &(int){0}); }")
        self.assert_unseen("no OpenCL platform", self.compile(source), env=self.drivers())

    def test_a_program_that_is_linked_to_opencl_and_never_calls_it(self):
        result = self.watch(self.compile(self.write("main.c", "int main(void) {}"), "-Wl,--no-as-needed"))
        self.assertEqual((result.returncode, result.report["run"]["calls"]), (0, 0))
        self.assertIn("made no OpenCL calls", result.stderr)


if __name__ == "__main__":
    unittest.main()
