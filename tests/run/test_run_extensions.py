"""Functions that a program fetches are recorded and checked: command buffers on PoCL, the others on Intel's driver."""

import re
import unittest

from runs import PROGRAMS, RunTestCase, findings

SOURCE = PROGRAMS / "extensions.c"


def marked(scenario):
    """The lines of the scenario's function that name a rule."""
    lines = SOURCE.read_text().split("\n")
    first = lines.index(f"void {scenario}(Gpu *gpu)")
    return {(index + 1, match[1]) for index in range(first, lines.index("}", first))
            if (match := re.search(r"; // ([a-z-]+)$", lines[index]))}


class Extensions(RunTestCase):
    def check(self, scenario, env):
        result = self.watch(self.scenarios("extensions.c"), scenario, env=env)
        if result.stdout.startswith("no cl"):
            self.skipTest(f"this driver has {result.stdout}")
        self.assertEqual({(line, rule) for line, _, rule in findings(result.report)}, marked(scenario))
        self.assertEqual(result.report["run"]["exit_status"], 0)
        return [gap["reason"] for gap in result.report["coverage"]["gaps"]]

    def test_unified_shared_memory(self):
        self.assertEqual(self.check("unified_memory", self.intel("tgllp")), [])

    def test_command_buffers(self):
        self.assertEqual(self.check("command_buffer", self.pocl()), [])

    def test_a_new_queue_at_an_old_address_keeps_its_profiling(self):
        self.assertEqual(self.check("new_queues", self.intel("tgllp")), [])

    def test_an_unknown_one_turns_checks_off_only_once_it_is_called(self):
        self.assertEqual(self.check("fetches_one_with_no_row", self.intel("tgllp")), [])
        [gap] = self.check("calls_one_with_no_row", self.intel("tgllp"))
        self.assertIn("clEnqueueVerifyMemoryINTEL", gap)


if __name__ == "__main__":
    unittest.main()
