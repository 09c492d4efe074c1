"""Each program in testdata/ earns exactly the findings that its comments name.

Advice is compared only for the folder's own rule, and for rules that the program names.
Usage: test_rules.py [RULE | RULE/FILE | projects]...
"""

import os

from programs import expected, lint_program, run_on_each
from support import places


def check(program):
    wanted = expected(program)
    compared = {program.parent.name} | {rule for *_, rule in wanted}
    report = lint_program(program)
    found = {(os.path.join("/", file), line, d["severity"], d["rule"]): d["message"]
             for d in report["diagnostics"] if d["severity"] != "advice" or d["rule"] in compared
             for file, line in places(d)}

    problems = ["{}:{}: missing {}: {}".format(*key) for key in sorted(wanted - found.keys())]
    problems += ["{}:{}: unexpected {}: {}: {}".format(*key, found[key]) for key in sorted(found.keys() - wanted)]
    assert not problems, "\n" + "\n".join(problems)
    assert report["coverage"]["files"], "nothing was read"


if __name__ == "__main__":
    run_on_each(check)
