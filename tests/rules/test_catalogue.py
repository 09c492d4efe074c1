"""Every rule has its page, its row in the index, a program that earns it and one that does not."""

import re
import unittest

from programs import expected, lint_program, programs
from support import CLLINT, ROOT, TESTDATA, lint, run


class Catalogue(unittest.TestCase):
    def test_every_rule_is_documented_and_tested(self):
        for rule in lint("--list-rules")["rules"]:
            name = rule["id"]
            with self.subTest(name):
                page = (ROOT / "rules" / rule["group"] / f"{name}.md").read_text()
                self.assertTrue(page.startswith(f"# {name}\n"), "its page has another title")
                self.assertEqual(run(CLLINT, "--explain", name).stdout, page)
                earns = [name in {found for *_, found in expected(program)} for program in programs([name])]
                earns += [True for kernel in (TESTDATA / "sanitize").glob("*.cl")
                          if name in {found for *_, found in expected(kernel)}]
                earns += [False] * (rule["group"] == "kernels")  # sanitize/silent.cl
                earns += [True, False] * (name == "crash")  # only a run has it: see test_run_rules.py
                self.assertIn(True, earns, "no program earns it")
                self.assertIn(False, earns, "no program tests its silence")

    def test_a_program_meets_each_condition_that_invalid_call_checks(self):
        table = re.sub(r'"\s+"', "", (ROOT / "rules" / "api" / "conditions" / "table.c").read_text())
        checked = set(re.findall(r'^    HERE\(.*?"(.*?)"', table, re.S | re.M))
        report = lint_program(TESTDATA / "rules" / "invalid-call" / "conditions.c")
        cited = {note["message"].partition(": ")[2] for d in report["diagnostics"] for note in d["notes"]}
        self.assertGreater(len(checked), 100)
        self.assertEqual(checked - cited, set())

    def test_the_index_is_current(self):
        self.assertEqual(run(ROOT / "scripts" / "rule-index", CLLINT).stdout, (ROOT / "docs" / "rules.md").read_text(),
                         "run: scripts/rule-index build/bin/cllint > docs/rules.md")


if __name__ == "__main__":
    unittest.main()
