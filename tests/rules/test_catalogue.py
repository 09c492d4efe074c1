"""Every rule has its page, its row in the index, a program that earns it and one that does not."""

import unittest

from programs import expected, programs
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
                self.assertIn(True, earns, "no program earns it")
                self.assertIn(False, earns, "no program tests its silence")

    def test_the_index_is_current(self):
        self.assertEqual(run(ROOT / "scripts" / "rule-index", CLLINT).stdout, (ROOT / "docs" / "rules.md").read_text(),
                         "run: scripts/rule-index build/bin/cllint > docs/rules.md")


if __name__ == "__main__":
    unittest.main()
