"""Why a run is slow: its transfers, its idle device and the savings; and the timeline and the log."""

import json
import re
import unittest
from collections import Counter, defaultdict

from runs import PROGRAMS, RunTestCase, line_of
from support import CLDIAG, CLLINT, run

SOURCE = PROGRAMS / "waste.c"


def savings(report):
    return {(s["line"], s["kind"], s["calls"]) for s in report["run"]["savings"] if s["kind"] != "build-each-run"}


def marked_savings():
    """What each scenario's comments ask for, by its name."""
    marked, scenario = {}, None
    for number, line in enumerate(SOURCE.read_text().split("// The rest earn")[0].split("\n"), 1):
        if match := re.match(r"void (\w+)", line):
            scenario = marked.setdefault(match[1], set())
        if match := re.search(r"// saving: (\S+) (\d+)", line):
            scenario.add((number, match[1], int(match[2])))
    return marked


class ProfileTest(RunTestCase):
    def setUp(self):
        super().setUp()
        self.program = self.scenarios("waste.c")


class Summary(ProfileTest):
    def test_each_waste_is_found_and_nothing_else(self):
        for scenario, expected in marked_savings().items():
            with self.subTest(scenario):
                self.assertEqual(bool(expected), not scenario.startswith("silent"))
                self.assertEqual(savings(self.watch(self.program, scenario).report), expected)

    def test_a_build_is_a_saving_unless_its_binary_is_kept(self):
        for scenario, expected in ("each_direction", ["build-each-run"]), ("keeps_binaries", []):
            self.assertEqual([s["kind"] for s in self.watch(self.program, scenario).report["run"]["savings"]], expected)

    def test_transfers_by_line_and_direction(self):
        rows = sorted(self.watch(self.program, "each_direction").report["run"]["transfers"], key=lambda row: row["line"])
        self.assertEqual([(row["direction"], row["calls"], row["bytes"]) for row in rows],
                         [("upload", 1, 1 << 18), ("fill", 1, 4000), ("copy", 1, 3000), ("map", 1, 2000),
                          ("unmap", 1, 2000), ("upload", 1, 1600), ("download", 3, 300)])
        self.assertEqual(rows[-1]["line"], line_of(SOURCE, "0, 100, other"))

    def test_the_device_waits_for_the_line_after_the_sleep(self):
        for options in [], ["--timeline", "timeline.json"]:
            with self.subTest(options):
                idle = self.watch(self.program, "dawdles", options=options).report["run"]["idle"]
                self.assertEqual(idle["estimated"], not options)
                (row,) = (row for row in idle["waiting_for"] if row["line"] == line_of(SOURCE, "// after the sleep"))
                self.assertTrue(0.39 < row["seconds"] <= idle["seconds"] < idle["of_seconds"], idle)

    def test_nothing_is_made_up_without_timing(self):
        report = self.watch(self.program, "wait_after_each_launch", options=["--no-timing"]).report
        self.assertNotIn("idle", report["run"])
        self.assertEqual(savings(report), set())

    def test_pinned_memory_is_advised_where_it_is_faster(self):
        source = PROGRAMS / "pinned.c"
        program = self.compile(source)
        report = self.watch(program, env={**self.old_driver(), "OLD_DRIVER_MODE": "staging"}).report
        self.assertEqual(savings(report), {(line_of(source, "SIZE, pageable"), "pageable-memory", 100)})
        self.assertEqual(savings(self.watch(program).report), set())


class Timeline(ProfileTest):
    def events(self, name="timeline.json"):
        by_phase = defaultdict(list)
        for event in json.loads((self.folder / name).read_text())["traceEvents"]:
            by_phase[event["ph"]].append(event)
        return by_phase

    def test_every_command_has_a_span_and_an_arrow(self):
        result = self.watch(self.program, "two_threads", options=["--timeline", "timeline.json", "--trace", "trace"])
        self.assertNotIn("timeline shows", result.stderr)
        events = self.events()
        tracks = {event["tid"]: event["args"]["name"] for event in events["M"] if event["name"] == "thread_name"}
        self.assertLessEqual({"thread 1", "thread 2", "queue 1", "queue 2"}, {name.split(":")[0] for name in tracks.values()})
        on_device = Counter((span["name"], tracks[span["tid"]][:7]) for span in events["X"] if span["cat"] == "device")
        self.assertEqual(on_device, {("bump", "queue 1"): 6000, ("produce", "queue 2"): 3000,
                                     ("WriteBuffer", "queue 1"): 1, ("MarkerWithWaitList", "queue 1"): 1})
        self.assertEqual(sum(span["cat"] == "host" for span in events["X"]), result.report["run"]["calls"])

        ends = {}
        for span in sorted(events["X"], key=lambda span: (span["ts"], span["dur"])):
            self.assertGreater(span["ts"], ends.get(span["tid"], 0) - 0.01, "spans overlap on a track")
            ends[span["tid"]] = span["ts"] + span["dur"]
        spans = {(span["tid"], span["ts"]): span for span in events["X"]}
        tails = {arrow["id"]: spans[arrow["tid"], arrow["ts"]] for arrow in events["s"]}
        self.assertEqual((len(tails), len(events["f"])), (9002, 9002))
        for arrow in events["f"]:
            call, command = tails[arrow["id"]], spans[arrow["tid"], arrow["ts"]]
            self.assertTrue(call["name"].startswith("clEnqueue") and call["ts"] <= command["ts"])
            self.assertEqual(call["args"]["line"], command["args"]["line"])

        run(CLLINT, "--trace", "trace", "--timeline", "again.json", cwd=self.folder)
        self.assertEqual(self.events("again.json"), events)

    def test_a_default_trace_gives_what_it_holds_and_says_so(self):
        self.watch(self.program, "two_threads", options=["--trace", "trace"])
        result = run(CLLINT, "--trace", "trace", "--timeline", "timeline.json", cwd=self.folder)
        shown = sum(span["cat"] == "device" for span in self.events()["X"])
        self.assertIn(f"shows {shown} of 9002 commands", result.stderr)
        self.assertTrue(0 < shown < 9002)

    def test_a_file_that_cannot_be_written_is_refused_before_the_run(self):
        source = self.write("main.c", "int main(void) {}")
        for option in "--timeline", "--log":
            for path in self.folder / "absent" / "file", self.folder, source, self.program:
                result = run(CLDIAG, "--run", option, path, "--", "echo", "ran")
                self.assertEqual((result.returncode, result.stdout), (2, ""))
                self.assertIn(path.name, result.stderr)
        self.assertEqual(run(CLDIAG, "--run", "--log", "x", "--timeline", "./x", "true", cwd=self.folder).returncode, 2)
        self.assertIn("--trace", run(CLLINT, "--log", self.folder / "log", source).stderr)


class Log(ProfileTest):
    def test_calls_are_readable(self):
        report = self.watch(self.program, "for_the_log", options=["--log", "log", "--trace", "trace"]).report
        log = (self.folder / "log").read_text()
        self.assertEqual(len(re.findall(r"^\d+\.\d{6} t1 \S+:\d+: cl\w+\(.*\) = ", log, re.M)), report["run"]["calls"])
        for text in [
            f"waste.c:{line_of(SOURCE, 'CL_MEM_WRITE_ONLY')}: clCreateBuffer(context#1, "
            "mem_flags=CL_MEM_WRITE_ONLY | CL_MEM_ALLOC_HOST_PTR, size=64) = buffer#1 in ",
            "device_type=CL_DEVICE_TYPE_ALL, count=1, devices_out={device#1}",
            'kernel#1 "k", arg_index=0, arg_size=8, arg_value=buffer#1) = CL_SUCCESS',
            "arg_value=1.5)", "arg_value=-7)", "arg_size=16, arg_value=NULL)", "global_size={16}, local_size={4})",
            r'name="no\x0asuch\x1b[1m") = CL_INVALID_KERNEL_NAME (-46)',
            "properties={CL_QUEUE_PROPERTIES: CL_QUEUE_PROFILING_ENABLE}) = queue#2", "blocking=CL_TRUE",
        ]:
            self.assertIn(text, log)
        self.assertNotIn(b"secret", (self.folder / "trace").read_bytes())
        run(CLLINT, "--trace", "trace", "--log", "again", cwd=self.folder)
        self.assertEqual((self.folder / "again").read_text(), log)

    def test_the_call_that_the_program_dies_in_is_last(self):
        self.watch(self.compile(PROGRAMS / "sub-buffer.c"), options=["--log", "log"], env=self.old_driver())
        self.assertRegex((self.folder / "log").read_text(), r"clCreateSubBuffer\(buffer#1, .*\) did not return\n\Z")


if __name__ == "__main__":
    unittest.main()
