"""Every rule that applies to a run finds its mistakes on PoCL, at their lines, and nothing else."""

import json
import re
import shutil
import unittest

from runs import PROGRAMS, RunTestCase, findings, line_of
from support import CLLINT, TESTDATA, lint, places, run

# PoCL checks each condition of these, and dies of none.
AGREED = ["listings", "contexts", "new_buffers", "commands", "native_kernels", "events"]


def scenarios_in(source):
    """The name of each scenario, with the findings that its comments expect."""
    expected = {}
    for number, line in enumerate(source.read_text().split("\n"), 1):
        if start := re.match(r"void (\w+)\(Gpu", line):
            current = expected[start[1]] = set()
        elif comments := re.findall(r"(?://|,) (error|warning|advice): ([a-z-]+)", line):
            current.update((number, *comment) for comment in comments)
    return expected


class Rules(RunTestCase):
    def check_scenarios(self, name):
        program = self.scenarios(name)
        for scenario, expected in scenarios_in(PROGRAMS / name).items():
            with self.subTest(scenario):
                result = self.watch(program, scenario)
                # The scenarios leave their clean-up to the system.
                advice = {found for found in findings(result.report, ["advice"]) if "leak" not in found[2]}
                self.assertEqual(findings(result.report) | advice, expected, result.report["diagnostics"])
                self.assertEqual(result.returncode, any(level != "advice" for _, level, _ in expected))

    def test_mistakes(self):
        self.check_scenarios("rules.c")

    def test_healthy_habits(self):
        self.check_scenarios("silent.c")

    def test_each_live_rule_has_a_scenario(self):
        rules = json.loads(run(CLLINT, "--list-rules", "--format", "json").stdout)["rules"]
        tested = {rule for expected in scenarios_in(PROGRAMS / "rules.c").values() for _, _, rule in expected}
        self.assertEqual({rule["id"] for rule in rules if rule["runs_live"] and rule["group"] != "kernels"},
                         tested | {"api-version", "device-search", "program-binary", "shared-kernel"})  # tested apart

    def test_a_failure_names_its_condition_once_with_a_count(self):
        report = self.watch(self.scenarios("rules.c"), "failures").report
        errors = [d for d in report["diagnostics"] if d["severity"] == "error"]
        self.assertEqual([d["count"] for d in errors], [1, 1, 1000])
        self.assertRegex(errors[0]["message"], rf"CL_INVALID_BUFFER_SIZE \(-61\): the size is {1 << 60} bytes")
        self.assertRegex(errors[1]["message"], r"CL_INVALID_VALUE \(-30\): it has user data, but no callback")
        self.assertRegex(errors[2]["message"], r"CL_INVALID_COMMAND_QUEUE \(-36\): its queue, argument 1, is NULL")

    def test_a_failure_is_given_its_true_cause_or_none(self):
        report = self.watch(self.scenarios("rules.c"), "causes").report
        self.assertEqual([d["message"].partition(": ")[2] for d in report["diagnostics"] if d["severity"] == "error"], [
            "argument 3 is 0", "its pointer for the row pitch, argument 7, is NULL",
            "program 0 of its list has not been compiled", "it copies 64 bytes, and its two ends are 8 bytes apart",
            "the alignment, 3, is no power of two", "this driver does not accept one of the options"])

    def test_the_driver_agrees_with_the_table_of_conditions(self):
        source = TESTDATA / "rules" / "invalid-call" / "conditions.c"
        calls = "".join(f"{name}(&gpu);" for name in AGREED)
        program = self.compile(self.write("main.c", f'#include "{source}"\nint main() {{ Gpu gpu; gpu_open(&gpu); {calls} }}'),
                               "-I", TESTDATA / "include")

        def outcomes(report, verb):
            return {(line, d["message"].partition(":")[0].replace(verb, "")) for d in report["diagnostics"]
                    for _, line in places(d) if d["rule"] == "invalid-call"}

        wanted = {line for name in AGREED for line, *_ in scenarios_in(source)[name]}
        predicted = {found for found in outcomes(lint("-I", TESTDATA / "include", source), "fails") if found[0] in wanted}
        self.assertEqual(len(predicted), len(wanted))
        self.assertEqual(outcomes(self.watch(program).report, "failed"), predicted)

    def test_a_host_that_dies_by_itself_is_no_crash_of_ours(self):
        program = self.compile(self.write("main.c", """#include <CL/cl.h>
            #include <stdlib.h>
            int main(void) { cl_uint count; clGetPlatformIDs(0, NULL, &count); abort(); }"""))
        result = self.watch(program)
        self.assertEqual((result.returncode, result.report["diagnostics"]), (1, []))

    def test_what_extensions_allow(self):
        result = self.watch(self.scenarios("vendors.c"), "vendors", env=self.intel("tgllp"))
        self.assertEqual((result.returncode, findings(result.report)), (0, set()), result.stderr)

    def test_a_failed_build_shows_the_drivers_log(self):
        [error] = self.watch(self.scenarios("rules.c"), "broken_source").report["diagnostics"]
        self.assertRegex(error["notes"][-1]["message"], r"(?s)build log says:.*WIDTH")

    def test_the_log_is_that_of_the_device_that_failed(self):
        program = self.compile(self.write("main.c", """#include <CL/cl.h>
            int main(void) {
                cl_device_id devices[2];
                cl_platform_id platform;
                clGetPlatformIDs(1, &platform, NULL);
                clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, devices, NULL);
                cl_context context = clCreateContext(NULL, 2, devices, NULL, NULL, NULL);
                const char *source = "kernel void k(void) { missing; }";
                clBuildProgram(clCreateProgramWithSource(context, 1, &source, NULL, NULL), 1, &devices[1], "", NULL, NULL);
            }"""))
        [error] = self.watch(program, env={**self.pocl(), "POCL_DEVICES": "pthread pthread"}).report["diagnostics"]
        self.assertRegex(error["notes"][-1]["message"], r"(?s)build log says:.*missing")

    def test_a_launch_on_a_device_that_the_build_left_out(self):
        source = TESTDATA / "rules" / "program-binary" / "text.c"
        main = f'#include "{source}"\nint main() {{ Gpu gpu; gpu_open(&gpu); launch_elsewhere(gpu.platform, "kernel void k() {{}}"); }}'
        result = self.watch(self.compile(self.write("main.c", main), "-I", TESTDATA / "include"),
                            env={**self.pocl(), "POCL_DEVICES": "pthread pthread"})
        self.assertIn((line_of(source, "LAUNCH(second"), "warning", "program-binary"), findings(result.report))

    def test_a_call_newer_than_the_platform_is_named_though_the_program_dies_in_it(self):
        source = PROGRAMS / "sub-buffer.c"
        result = self.watch(self.compile(source), env=self.old_driver())
        line = line_of(source, "= clCreateSubBuffer")
        self.assertEqual(findings(result.report), {(line, "error", "api-version"), (line, "error", "crash")})
        self.assertEqual(result.report["diagnostics"][-1]["rule"], "crash")
        [death] = result.report["run"]["died_in"]
        self.assertEqual((result.returncode, death["call"], death["line"]), (1, "clCreateSubBuffer", line))
        self.assertEqual(self.watch(self.compile(source)).returncode, 0)


class FailuresOfARun(RunTestCase):
    """Release 0.1 gave a run's failed call and its death to unchecked-status, and wrote this baseline."""

    def setUp(self):
        super().setUp()
        shutil.copytree(TESTDATA / "stored" / "failed-run", self.folder, dirs_exist_ok=True)
        self.watch(self.compile(self.folder / "fails.c"), options=["--trace", "fails.trace"])

    def found(self, *options, config=None):
        if config:
            self.write(".cllint.json", json.dumps(config))
        report = lint("--ignore", "lifetime", "--trace", "fails.trace", *options, cwd=self.folder)
        return [(d["rule"], d["severity"]) for d in report["diagnostics"]]

    def test_they_have_rules_of_their_own(self):
        both = [("invalid-call", "error"), ("crash", "error")]
        self.assertEqual(self.found("--ignore", "unchecked-status"), both)
        self.assertEqual(self.found(config={"version": 2, "ignore": ["unchecked-status"]}), both)

    def test_a_baseline_still_covers_them(self):
        self.assertEqual(self.found("--baseline", "baseline.json"), [])

    def test_a_configuration_still_governs_them(self):
        self.assertEqual(self.found(config={"ignore": ["unchecked-status"]}), [])
        self.assertEqual(self.found(config={"version": 1, "levels": {"unchecked-status": "advice", "crash": "warning"}}),
                         [("invalid-call", "advice"), ("crash", "warning")])


if __name__ == "__main__":
    unittest.main()
