"""How cldiag --run treats the program, its own options and its trace."""

import json
import os
import random
import shutil
import signal
import subprocess
import unittest

from runs import PROGRAMS, RunTestCase, findings, line_of
from support import BUILD, CLDIAG, CLLINT, run

CONDUCT = PROGRAMS / "conduct.c"


def counts(report):
    return [d["count"] for d in report["diagnostics"] if d["severity"] == "error"]


class Program(RunTestCase):
    def test_it_keeps_its_streams_and_arguments(self):
        result = run(CLDIAG, "--run", "--", "sh", "-c", 'cat; echo "$@" >&2', "sh", "--help", "a b", input="in\n")
        self.assertEqual((result.returncode, result.stdout), (0, "in\n"))
        self.assertRegex(result.stderr, r"\A--help a b\nsh made no OpenCL calls\.\n")

    def test_it_keeps_the_arguments_that_cldiag_has_too(self):
        result = run(CLDIAG, "--run", "sh", "-c", 'echo "$@"', "sh", "--version", "--matmul")
        self.assertEqual((result.returncode, result.stdout), (0, "--version --matmul\n"))

    def test_it_keeps_the_signals_that_were_ignored(self):
        show = "grep -E 'Sig(Ign|Blk)' /proc/self/status"
        self.assertEqual(run("sh", "-c", f"trap '' HUP INT; \"$0\" --run {show}", CLDIAG).stdout,
                         run("sh", "-c", f"trap '' HUP INT; {show}").stdout)

    def test_a_signal_to_cldiag_reaches_it(self):
        with subprocess.Popen([CLDIAG, "--run", "sh", "-c", "echo ready; exec sleep 60"], text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE) as cldiag:
            cldiag.stdout.readline()
            cldiag.send_signal(signal.SIGTERM)
            self.assertIn("sh was killed by SIGTERM", cldiag.communicate()[1])
        self.assertEqual(cldiag.returncode, 1)

    def test_a_signal_to_the_whole_group_reaches_it_once(self):
        counter = self.compile(self.write("count.c", r"""#include <signal.h>
            #include <stdio.h>
            #include <unistd.h>
            static volatile int count;
            static void note(int number) { count++; }
            int main(void) {
                signal(SIGINT, note), puts("ready"), fflush(stdout);
                while (!count) continue;
                for (int i = 0; i < 50; i++) usleep(1000);
                printf("%d", count);
            }"""))
        for _ in range(8):
            with subprocess.Popen([CLDIAG, "--run", counter], text=True, start_new_session=True,
                                  stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as cldiag:
                cldiag.stdout.readline()
                os.killpg(cldiag.pid, signal.SIGINT)
                self.assertEqual(cldiag.stdout.read(), "1")

    def test_a_child_that_is_forked_among_threads_does_not_hang(self):
        self.assertEqual(self.watch(self.scenarios("conduct.c"), "forks_among_threads").stdout, "0 hung\n")

    def test_a_thread_is_not_cancelled_in_the_layer(self):
        self.assertEqual(self.watch(self.scenarios("conduct.c"), "cancels_a_thread").stdout, "finished\n")

    def test_memory_that_has_gone_is_not_read(self):
        self.assertEqual(self.watch(self.scenarios("conduct.c"), "passes_memory_that_has_gone").stdout, "-49 -49 -49 ")

    def test_a_child_that_outlives_it_is_named(self):
        program, daemon = self.scenarios("conduct.c"), "sleep 60 >/dev/null 2>&1 & echo $!"
        for script, status in ("$0 leaves_a_child", 2), (daemon, 2), (f"$0 suppressed; {daemon}", 0):
            with self.subTest(script):
                result = run(CLDIAG, "--run", "sh", "-c", script, program, env=self.pocl())
                os.kill(int(result.stdout), signal.SIGKILL)
                self.assertRegex(result.stderr, rf"Not watched: .*\(process {int(result.stdout)}\), a child that was still")
                self.assertEqual(result.returncode, status)

    def test_its_failure_fails_the_run_whatever_is_selected(self):
        result = self.watch("sh", "-c", "exit 3", options=["--fail-on", "never"])
        self.assertEqual((result.returncode, result.report["run"]["exit_status"]), (1, 3))

    def test_it_sees_nothing_of_the_layer(self):
        program = self.scenarios("conduct.c")
        bare = run(program, "looks_around", env=self.pocl())
        self.assertEqual((bare.returncode, bare.stdout.count("times -7")), (0, 3))
        self.assertEqual(self.watch(program, "looks_around").stdout, bare.stdout)

    def test_its_calls_outlive_whatever_it_does(self):
        program = self.scenarios("conduct.c")
        for scenario, count, processes in [("leaves_at_once", 3, 1), ("is_killed", 3, 1), ("forks", 25000, 5),
                                           ("closes_descriptors_and_moves", 200000, 1)]:
            with self.subTest(scenario):
                report = self.watch(program, scenario).report
                self.assertEqual((counts(report), report["run"]["processes"]), ([count], processes))

    def test_the_programs_that_a_script_starts_are_checked_together(self):
        report = self.watch("sh", "-c", "$0 leaves_at_once & $0 leaves_at_once; wait", self.scenarios("conduct.c")).report
        self.assertEqual((counts(report), report["run"]["processes"]), ([6], 2))

    def test_it_may_load_the_loader_again_and_again(self):
        source = self.write("main.c", """#include <dlfcn.h>
            int main(void) {
                for (int i = 0; i < 3; i++) {
                    void *loader = dlopen("libOpenCL.so.1", RTLD_LAZY);
                    ((int (*)())dlsym(loader, "clGetPlatformIDs"))(0, 0, &(int){0});
                    dlclose(loader);
                }
            }""")
        program = self.compile(source, "-ldl", "-Wl,--as-needed")
        self.assertEqual(self.watch(program, env=self.old_driver()).report["run"]["calls"], 3)

    def test_the_call_that_a_child_died_in_is_named(self):
        source = PROGRAMS / "sub-buffer.c"
        result = run(CLDIAG, "--run", "sh", "-c", "$0; true", self.compile(source),
                     env={**self.old_driver(), "OLD_DRIVER_CRASH": "clCreateBuffer"})
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, rf"A process of sh died in clCreateBuffer, at .*c:{line_of(source, 'whole =')}\.")

    def test_a_log_that_cannot_grow_spares_the_program_and_fails_the_job(self):
        result = run(CLDIAG, "--run", self.scenarios("conduct.c"), "limits_its_files", env=self.pocl())
        self.assertEqual((result.returncode, result.stdout), (2, "finished\n"))
        self.assertIn("the recording stopped early", result.stderr)


class Lines(RunTestCase):
    SOURCE = PROGRAMS / "bindings.cpp"

    def test_they_are_found_past_the_bindings(self):
        double, extra = line_of(self.SOURCE, "a double"), line_of(self.SOURCE, "one argument too many")
        for compiler, *flags in ["c++", "-O0"], ["c++", "-O2", "-no-pie"], [shutil.which("clang++-19") or "c++", "-O1"]:
            with self.subTest(compiler=compiler, flags=flags):
                shutil.copy(self.SOURCE, self.folder / "my program.cpp")
                self.assertEqual(run(compiler, "-g", *flags, "my program.cpp", "-lOpenCL", cwd=self.folder).returncode, 0)
                report = self.watch("./a.out").report
                self.assertEqual(findings(report, ["error"]), {(double, "error", "arg-size"), (extra, "error", "arg-index")})
                self.assertEqual({d["file"] for d in report["diagnostics"] if d["severity"] == "error"}, {"my program.cpp"})

    def test_without_debug_information_there_is_a_function_and_an_offset(self):
        report = self.watch(self.compile(self.SOURCE, "-g0")).report
        [error] = [d for d in report["diagnostics"] if d["rule"] == "arg-size"]
        self.assertRegex(error["file"], r"^bindings\.out\(app::scale\+0x[0-9a-f]+\)$")

    def test_a_name_keeps_the_parentheses_that_are_not_its_parameters(self):
        source = self.write("main.cpp", """#include <CL/cl.h>
            namespace app { namespace { struct Step { void operator()(void (*)(int)) { clFlush(nullptr); } }; } }
            int main() { cl_uint count; clGetPlatformIDs(0, nullptr, &count); app::Step()(nullptr); }""")
        [error] = self.watch(self.compile(source, "-g0")).report["diagnostics"]
        self.assertIn("(app::(anonymous namespace)::Step::operator()+0x", error["file"])


class Options(RunTestCase):
    def test_mistakes_are_refused_before_the_program_runs(self):
        for options, words in [(["--format", "json"], "needs --output"), (["--select", "arg-sise"], "arg-sise"),
                               (["--format", "xml", "-o", self.folder / "out"], "xml"), (["--fix"], "--fix"),
                               (["--trace", self.folder / "no" / "trace"], "cannot write the trace")]:
            with self.subTest(options):
                result = run(CLDIAG, "--run", *options, "--", "echo", "ran")
                self.assertEqual((result.returncode, result.stdout), (2, ""))
                self.assertIn(words, result.stderr)
        for command in [], ["./missing"]:
            self.assertEqual(run(CLDIAG, "--run", "--", *command).returncode, 2)

    def test_selection_suppressions_and_formats_apply(self):
        program = self.scenarios("conduct.c")
        self.assertEqual(self.watch(program, "leaves_at_once", options=["--ignore", "api"]).returncode, 0)
        suppressed = self.watch(program, "suppressed")
        self.assertEqual((suppressed.returncode, suppressed.report["suppressed"]), (0, 1))
        output = self.folder / "out"
        for name in "text", "sarif", "github", "gitlab", "gcc":
            result = run(CLDIAG, "--run", "--format", name, "-o", output, program, "leaves_at_once", env=self.pocl())
            self.assertEqual((result.returncode, result.stdout), (1, ""))
            self.assertIn("CL_INVALID_COMMAND_QUEUE", output.read_text())

    def test_nothing_is_left_behind(self):
        scratch = self.folder / "scratch"
        scratch.mkdir()
        self.watch(self.scenarios("conduct.c"), "is_killed", env={**self.pocl(), "TMPDIR": str(scratch)})
        self.assertEqual(list(scratch.iterdir()), [])


class Trace(RunTestCase):
    def record(self, source, scenario):
        trace = self.folder / "saved.trace"
        self.watch(self.scenarios(source), scenario, options=["--trace", trace])
        return trace.read_bytes()

    def check(self, content):
        return run(CLLINT, "--trace", self.write("given.trace", content), "--format", "json")

    def test_without_cllint_it_is_saved_for_another_machine(self):
        prefix = self.folder / "any prefix"
        shutil.copytree(BUILD / "lib" / "cldiag", prefix / "lib" / "cldiag")
        (prefix / "bin").mkdir()
        program = self.scenarios("conduct.c")
        result = run(shutil.copy(CLDIAG, prefix / "bin"), "--run", program, "leaves_at_once", env=self.pocl(), cwd=prefix)
        [trace] = prefix.glob("*.trace")
        self.assertEqual(result.returncode, 2)
        self.assertIn(f"cllint --trace {trace.name}", result.stderr)
        program.unlink()
        checked = self.check(trace.read_bytes())
        self.assertEqual(findings(json.loads(checked.stdout)), {(line_of(CONDUCT, "clFlush(NULL)"), "error", "invalid-call")})

    def test_only_its_owner_may_read_it(self):
        for trace in self.folder / "new", self.write("old", ""):
            self.watch("true", options=["--trace", trace], umask=0)
            self.assertEqual(trace.stat().st_mode & 0o777, 0o600)

    def test_a_truncated_one_is_never_clean(self):
        trace = self.record("conduct.c", "suppressed")
        self.assertEqual([self.check(part).returncode for part in (trace, trace[:-1], trace[:300])], [0, 2, 2])

    def test_it_holds_no_buffer_contents(self):
        trace = self.record("conduct.c", "secret")
        self.assertIn(b"kernel void k", trace)
        self.assertNotIn(b"attack", trace)

    def test_a_truncated_one_is_read_as_far_as_it_goes_and_a_damaged_one_is_refused(self):
        trace = self.record("conduct.c", "many_mistakes")
        middle = len(trace) // 2
        report = json.loads(self.check(trace[:middle]).stdout)
        self.assertTrue(report["run"]["truncated"])
        self.assertAlmostEqual(counts(report)[0], 100000, delta=500)
        for content, words in [(trace[:middle] + b"junk" + trace[middle + 4:], "damaged"), (b"", "empty"),
                               (trace[:8] + b"\x63" + trace[9:], "format version 99"), (b"int main() {}", "not a trace")]:
            result = self.check(content)
            self.assertEqual((result.returncode, result.stdout), (2, ""))
            self.assertIn(words, result.stderr)

    def test_changed_bytes_that_no_checksum_catches_do_not_crash_the_check(self):
        generator = random.Random(1)
        trace = self.record("silent.c", "maps_and_svm")[:-1]  # the last block of a truncated trace is unverified
        for _ in range(40):
            changed = bytearray(trace)
            changed[generator.randrange(32, len(trace))] = generator.choice([0, 1, 0x7F, 0xFF])
            self.assertIn(self.check(bytes(changed)).returncode, (0, 1, 2))


if __name__ == "__main__":
    unittest.main()
