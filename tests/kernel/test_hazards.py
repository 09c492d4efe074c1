"""The rules on kernels against the truth: random kernels, whose work-items are run one by one here."""

import itertools
import random
import unittest

from support import TestCase, lint

GROUP, ARRAY = 16, 32
# Each means the same in C and in Python, for the values that it meets.
INDEXES = ["me", "me", "me", "me + s", "me ^ s", "2 * me + 1", "15 - me", "(me + s) % 16", "me / 2", "min(me + s, 15)",
           "me & ~1", "s", "(me << 1) + s", "max(me - s, 0)"]
GUARDS = ["1", "1", "1", "me < s", "me == 0", "me % 2 == 0", "me >= s", "s > 1", "me + s < 16"]
LOOPS = {"int s = 1; s < 2; s++": [1], "int s = 8; s > 0; s >>= 1": [8, 4, 2, 1], "int s = 1; s < 16; s *= 2": [1, 2, 4, 8],
         "int s = 0; s != 3; s++": [0, 1, 2], "int s = 6; s >= 2; s -= 2": [6, 4, 2]}


def random_step(chance):
    kind = chance.choice(["read", "write", "barrier", "barrier"])
    guard = chance.choice(GUARDS) if kind != "barrier" or chance.random() < 0.1 else "1"
    return kind, guard, chance.choice(INDEXES)


def random_kernel(chance):
    return [(chance.choice(list(LOOPS)), [random_step(chance) for _ in range(chance.randint(1, 4))])
            for _ in range(chance.randint(1, 2))]


def source_of(number, kernel):
    """One line. Each write stores a value of its own."""
    texts = {"read": "sum += t[{}];", "write": "t[{}] = me;", "barrier": "barrier(CLK_LOCAL_MEM_FENCE);"}
    loops = "".join(f"for ({head}) {{ {' '.join(f'if ({guard}) ' + texts[kind].format(index) for kind, guard, index in steps)} }} "
                    for head, steps in kernel)
    return f"kernel void k{number}(global int *out) {{ local int t[{ARRAY}]; int me = get_local_id(0), sum = 0; {loops}}}\n"


def mistakes_of(kernel):
    mistakes, phase = set(), []
    for head, steps in kernel:
        for s, (kind, guard, index) in itertools.product(LOOPS[head], steps):
            items = [me for me in range(GROUP) if eval(guard, {"me": me, "s": s})]
            if kind == "barrier":
                mistakes |= {"barrier-divergence"} if 0 < len(items) < GROUP else set()
                phase = [] if items else phase
                continue
            for me in items:
                at = eval(index.replace("/", "//"), {"me": me, "s": s})
                mistakes |= {"array-overrun"} if at >= ARRAY else set()
                if any(at == there and me != other and "write" in (kind, did) for there, other, did in phase):
                    mistakes.add("data-race")
                phase.append((at, me, kind))
    return mistakes


class Hazards(TestCase):
    def test_every_finding_is_real_and_most_are_found(self):
        chance = random.Random(17)
        kernels = [random_kernel(chance) for _ in range(400)]
        file = self.write("k.cl", "".join(itertools.starmap(source_of, enumerate(kernels))))
        report = lint("--local-size", GROUP, "--select", "data-race,barrier-divergence,array-overrun", file)
        found = {(d["line"] - 1, d["rule"]) for d in report["diagnostics"]}
        real = {(number, rule) for number, kernel in enumerate(kernels) for rule in mistakes_of(kernel)}
        self.assertEqual([(rule, source_of(number, kernels[number])) for number, rule in found - real], [])
        for rule in "data-race", "barrier-divergence", "array-overrun":
            missed = [source_of(number, kernels[number]) for number, each in real - found if each == rule]
            count = sum(each == rule for _, each in real)
            self.assertGreater(count, 5)
            self.assertLessEqual(len(missed), 0.05 * count, sorted(missed, key=len)[:8])


if __name__ == "__main__":
    unittest.main()
