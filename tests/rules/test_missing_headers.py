"""A header that is missing may cost findings, and brings no error and no leak.

Each test program is rewritten at random to lean on names from such a header, in ways that keep its meaning. Other
warnings are left out: they rest on what is usual, unless the program shows otherwise, and it may no longer show.
"""

import os
import random
import re
import tempfile
from pathlib import Path

from programs import lint_program, run_on_each
from support import places, sampled

SEED, ROUNDS = int(os.environ.get("SEED", 1)), int(os.environ.get("ROUNDS", 1))
HANDLE = r"cl_(?:mem|kernel|event|program|context|command_queue)"

# A pattern, what takes its place, and whether that is C++.
REWRITES = [
    (r"(?<=[(,] )\d+(?=[,)])", "GONE_NUMBER", False),
    (r'(?:(?<=[(,=] )|(?<=\())"(?!(?:__)?kernel)[^"\n]+"', r"GONE_PREFIX \g<0>", False),
    (r'(?<=\()"[^"\n]+"(?=[,)])', r"\g<0> GONE_SUFFIX", False),
    (r"(?<=[(,] )&?[a-z]\w*(?=[,)])", r"GONE_SAME(\g<0>)", False),
    (r"(?<=[(,] )&[a-z]\w*(?=[,)])", r"(gone_t)\g<0>", False),
    (r"(?<== )\w+\([^;\n]*\)(?=;)", r"GONE_SAME(\g<0>)", False),
    (r"(?<== )\w+\([^;\n]*\)(?=;)", r"GONE_EMPTY \g<0>", False),
    (r"(?m)(?<=^    )\w+\([^;\n]*\)(?=;)", r"GONE_CHECK(\g<0>)", False),
    (r"(?m)(?<=^    )\w+\([^;\n]*\)(?=;)", r"gone_status = \g<0>", False),
    (r"\b(?:float|int|size_t|cl_int|cl_uint)\b(?! argc)", "gone_t", False),
    (rf"\b{HANDLE}\b", "gone_handle_t", False),
    (r"(\b(?:struct|class) \w* ?{[^{}]*)}", r"\1 gone_t extra; }", False),
    (r"(\b(?:struct|class) \w* ?{[^{}]*)}", r"\1 struct gone_struct extra; }", False),
    (r"(?m)^(?=static |void |int )", "GONE_EXPORT ", False),
    (r"(?m)^};", "gone::Thing extra; gone::List<int> more; };", True),
    (r"\bstd::(?=vector|string|unique_ptr|shared_ptr|array)", "gone::", True),
]


def matches(text, is_cxx):
    """Each rewrite's matches that are in code, and not in a string, a comment or a directive."""
    others = [match.span() for match in re.finditer(
        r'R"(\w*)\(.*?\)\1"|"(?:\\.|[^"\\\n])*"|//[^\n]*|/\*.*?\*/|^#(?:\\\n|[^\n])*', text, re.S | re.M)]
    for pattern, replacement, needs_cxx in REWRITES:
        found = [match for match in re.finditer(pattern, text)
                 if not any(begin < match.start() < end for begin, end in others)]
        if found and (is_cxx or not needs_cxx):
            yield found, replacement


def findings(path, text):
    path.write_text(text, "latin-1")
    return [{**found, "line": line} for found in lint_program(path)["diagnostics"]
            for file, line in places(found) if file.endswith(path.name)]


def is_alarm(found):
    return found["severity"] == "error" or (found["severity"] == "warning" and "leak" in found["rule"])


def is_same_fault(found, known):
    """A fault may show under another rule, or where its bad value is used."""
    return found["line"] == known["line"] or (found["rule"] == known["rule"] == "handle-cast")


def check(program):
    # These tell that a call is meant to fail, by code that a rewrite would hide.
    if program.is_dir() or re.search(r"expected|failures|counted|stream", program.name):
        return
    chance = random.Random(f"{SEED} {program.parent.name} {program.name}")
    original = "#include <gone/gone.h>\n" + program.read_text("latin-1").removeprefix("\xef\xbb\xbf")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / program.name
        known = findings(path, original)
        for _ in range(ROUNDS):
            text = original
            for _ in range(4):
                choices = list(matches(text, program.suffix != ".c"))
                found, replacement = chance.choice(choices) if choices else ([], "")
                for match in chance.sample(found, min(len(found), 1)):
                    text = text[:match.start()] + match.expand(replacement) + text[match.end():]
            new = {found["line"]: found["message"] for found in findings(path, text)
                   if is_alarm(found) and not any(is_same_fault(found, other) for other in known)}
            changed = [f"{number}: {line}" for number, (line, before)
                       in enumerate(zip(text.split("\n"), original.split("\n")), 1) if line != before]
            assert not new, "\n".join([f"{program}: new findings {new} after", *changed])


if __name__ == "__main__":
    run_on_each(check, sampled)
