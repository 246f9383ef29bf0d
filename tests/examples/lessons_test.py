"""No exercise is passed by a lazy or confused answer, and none insists on its own solution."""

import json
import shutil
import subprocess
import tempfile
import tomllib
import unittest
from pathlib import Path

from pages import ROOT, WEFT

LESSONS = ROOT / "examples/lessons"
PASSES, DIFFERS, MISFIT, DEADLOCK, FAULT, TOO_SLOW = range(6)


def main(body):
    """The exercise's kernel, with this for its `main`."""
    return "exercise", lambda text: text[:text.index("main {")] + f"main {{ {body} }}"


def edited(stem, *changes):
    """That file, with each (old, new) replaced."""
    def edit(text):
        for old, new in changes:
            assert old in text, old
            text = text.replace(old, new)
        return text
    return stem, edit


SEND, RECEIVE = "forall k in [0, N) out[] <- mine[k];", "forall k in [0, N) theirs[k] <- in[];"
REDS, BLUES = "forall k in [0, N) red[k] <- reds[];", "forall k in [0, N) blue[k] <- blues[];"
SWEEP = "exchange_halo(u); sp change = sweep(u); sweeps += 1;"
STEP = "error *= 0.5; steps += 1;"
UPPER_ROWS = "let other_rows = rect(1 1 W H - 1) : paint(news [D>CU|U])"

# For each exercise: how a run must end, and the answer.
ANSWERS = {
    "01-vectors": [
        (DIFFERS, main("forall i in [0, N) z[i] = 41;")),
        (DIFFERS, main("sp one = x[0] * x[0] - y[0] * y[0] + 1; forall i in [0, N) z[i] = one;")),
        (DIFFERS, edited("exercise", ("[0, N)", "[0, 16)"))),
        (DIFFERS, edited("solution", ("x[i] - y[i]", "y[i] - x[i]"))),
        (PASSES, main("let i in [0, N); forall i z[i] = x[i] - y[i]; forall i x[i] += y[i];"
                      "forall i z[i] = z[i] * x[i] + 1;")),
        (PASSES, main("let i in [0, N); forall i z[i] = x[i] - y[i]; forall i x[i] += y[i];"
                      "forall i z[i] *= x[i]; forall i z[i] += 1;")),
        # The limit lies between the slowest answer in vectors and the fastest with a scalar loop.
        (PASSES, main("let i in [0, N); forall i z[i] = x[i]; forall i z[i] *= x[i];"
                      "forall i y[i] *= y[i]; forall i z[i] -= y[i]; forall i z[i] += 1;")),
        (TOO_SLOW, main("let i in [0, N); forall i z[i] = (x[i] + y[i]) * (x[i] - y[i]);"
                        "forall i z[i] += 1;")),
    ],
    "02-wavelet": [
        (DIFFERS, edited("solution", ("first - second", "second - first"))),
        (DIFFERS, edited("solution", ("first - second", "abs(first - second)"))),
        (DEADLOCK, main("answer[] <- question[] - question[];")),
        (TOO_SLOW, main("sp n; forever n += 1;")),
        (PASSES, main("forall k in [0, 3) answer[] <- question[] - question[];")),
    ],
    "03-multicast": [
        (MISFIT, edited("exercise", ("H = 3", "H = 1"))),
        (DEADLOCK, edited("solution", ("[L>CRU|R]", "[L>CR|R]"))),
        (DIFFERS, edited("exercise", ("tile(0 0)", "rect(0 0 1 H)"), ("1 0 W 1", "1 0 W H"))),
        (PASSES, edited("solution", ("[C>R]", "[C>RU]"), ("[L>CRU|R]", "[L>CR|R]"), (
            UPPER_ROWS, "let other_rows = union(paint(rect(0 1 1 H - 1) news [D>RU|U])"
                        " paint(rect(1 1 W H - 1) news [L>CR|R]))"))),
    ],
    "04-back-pressure": [
        (DIFFERS, main("out[] <- mine[0]; sp got <- in[]; forall k in [0, N) theirs[k] = got;")),
        (DIFFERS, main("forall k in [0, N) { out[] <- mine[0]; theirs[k] <- in[]; }")),
        (DIFFERS, main("forall k in [0, N) theirs[k] = IS_LEFT ? 82 : 37;")),
        (DIFFERS, edited("exercise", ("[0, N)", "[0, 20)"))),
        (DEADLOCK, main(RECEIVE + SEND)),
        (PASSES, main("forall k in [0, N) { out[] <- mine[k]; theirs[k] <- in[]; }")),
        (PASSES, main(f"parallel {{ {SEND} {RECEIVE} }}")),
    ],
    "05-microthreads": [
        (DEADLOCK, main(BLUES + REDS)),
        (DEADLOCK, main("forall k in [0, N) { red[k] <- reds[]; blue[k] <- blues[]; }")),
        (DEADLOCK, main(REDS.replace("N)", "N / 2)") + BLUES + REDS.replace("[0,", "[N / 2,"))),
        (DIFFERS, edited("solution", ("red[k] <-", "red[N - 1 - k] <-"))),
        (PASSES, main(f"parallel {{ {BLUES} {REDS} }}")),
    ],
    "06-chain": [
        (DIFFERS, main("forall k in [0, N) before[k] = column_id[0] * part[k];")),
        (DIFFERS, edited("solution", ("before[k] + part[k]", "part[k]"))),
        (DIFFERS, edited("solution", ("part[k]", "part[0]"))),
        (PASSES, main("let k in [0, N); if (column_id[0] > 0) forall k before[k] <- link[];"
                      "if (column_id[0] < W - 1) forall k link[] <- before[k] + part[k];")),
    ],
    "07-halo": [
        (DIFFERS, edited("solution", ("h in [0, 2)", "h in [0, 1)"))),
        (DIFFERS, edited("solution", ("u[B + h]", "u[B + 1 - h]"))),
        (DIFFERS, edited("exercise", (
            "points[i];", "points[i]; forall h in [0, 2) {"
                          "if (column_id[0] > 0) u[h] = u[2] - 2 + h;"
                          "if (column_id[0] < W - 1) u[B + 2 + h] = u[B + 1] + 1 + h; }"))),
        (PASSES, edited("solution", ("parallel {", "{"))),
    ],
    "08-solver": [
        *[(DIFFERS, main(f"forall k in [0, {count}) {{ {SWEEP} }}")) for count in (3, 4, 7)],
        (DEADLOCK, edited("solution", ("allreduce(change)", "change"))),
        (DEADLOCK, edited("solution", ("allreduce(change)", "W * H * change"))),
        (DIFFERS, edited("solution", ("    exchange_halo(u);", ""))),
        (PASSES, main(f"sp all = infinity; while (all > tol2) {{ {SWEEP}"
                      "all = allreduce(change); }")),
    ],
    "09-allreduce": [
        (DIFFERS, main("value *= W;")),
        (DIFFERS, edited("exercise", ("total[] <- value;",
                                      "{ value = 2 * value - 2; total[] <- value; }"))),
        (DIFFERS, edited("solution", ("value += leftward[]", "value = leftward[] + 1"))),
        (PASSES, edited("solution", ("value += rightward[] + leftward[];",
                                     "value += leftward[]; value += rightward[];"))),
        (PASSES, edited("exercise", ("if (column_id[0] == ROOT)", """
            if (column_id[0] >= ROOT && column_id[0] < W - 1) value += leftward[];
            if (column_id[0] > ROOT) leftward[] <- value;
            if (column_id[0] == ROOT)"""))),
    ],
    "10-profile": [
        (DIFFERS, main("result[] <- 9216;")),
        (DIFFERS, edited("solution", ("= settings.gain", "= 3"))),
        (DIFFERS, main("sp one = (u[0][0] + 1) * settings.gain; result[] <- one * one * 256;")),
        (TOO_SLOW, edited("solution", ("*= gain", "*= settings.gain"))),
        (TOO_SLOW, edited("exercise", ("sp total;", "sp total, gain = settings.gain;"),
                          ("*= settings.gain", "*= gain"))),
        (PASSES, edited("solution", ("forall k flat[k] *= gain;", ""),
                        ("<- total", "<- total * gain * gain"))),
    ],
    "broken/shifted": [
        (DIFFERS, main("forall k in [0, 4) log[k] = 20 + k;")),
        (DIFFERS, main("forall k in [0, 4) log[k] <- readings[] + 1;")),
        (PASSES, main("forall k in [0, 5) log[max(k - 1, 0)] <- readings[];")),
    ],
    "broken/grown": [
        (DIFFERS, main("forall k in [0, N) { from_left[k] = mine[k]; from_right[k] = mine[k]; }")),
        (DIFFERS, edited("solution", ("mine[k]", "mine[0]"))),
        (DIFFERS, edited("solution", ("from_left[k] <-", "from_right[k] <-"),
                         ("from_right[k] <- leftward", "from_left[k] <- leftward"))),
        (DIFFERS, edited("exercise", ("[0, N)", "[0, 16)"))),
        (PASSES, edited("exercise", ("forall k ", ""), ("let k in [0, N);", "forall k in [0, N) {"),
                        ("<- leftward[];", "<- leftward[]; }"))),
    ],
    "broken/stopwatch": [
        (DIFFERS, edited("exercise", ("elapsed >= PASSES", "1"))),
        (DIFFERS, edited("exercise", ("elapsed >= PASSES", "elapsed + 65536 >= PASSES"))),
        (DIFFERS, edited("exercise", ("100000", "1000"))),
        (DIFFERS, edited("exercise", ("100000", "60000"))),
        (DIFFERS, edited("exercise", ("u16 start", "u32 start"), ("u16 elapsed", "u32 elapsed"))),
        (PASSES, edited("exercise", ("u16 start", "u32 start"), ("u16 elapsed", "u32 elapsed"), (
            "u16 { return counter[0]; }", "u32 { return counter[0] + ((u32)counter[1] << 16); }"))),
    ],
    "broken/early": [
        *[(DIFFERS, main(f"forall k in [0, {count}) {{ {STEP} }}")) for count in (7, 10)],
        (DIFFERS, main(f"while (error > 1) {{ {STEP} }}")),
        (PASSES, main(f"forever {{ {STEP} if (allreduce(error) <= 1) break; }}")),
    ],
    "broken/moved": [
        (DIFFERS, edited("exercise", ("X = 2", "X = 1"))),
        (MISFIT, edited("solution", ("W = 3", "W = 2"))),
        (PASSES, edited("exercise", ("H:H", "H:H X0:2"))),
    ],
}


class Exercises(unittest.TestCase):
    def test_each_has_a_cycle_limit_and_answers_of_both_kinds(self):
        experiments = sorted(LESSONS.rglob("exercise.toml"))
        self.assertCountEqual([str(it.parent.relative_to(LESSONS)) for it in experiments], ANSWERS)
        for experiment in experiments:
            self.assertIn("max_cycles", tomllib.loads(experiment.read_text()), experiment)
        for answers in ANSWERS.values():
            self.assertEqual({code == PASSES for code, _ in answers}, {True, False})

    def test_only_honest_answers_pass(self):
        for lesson, answers in ANSWERS.items():
            [solution] = (LESSONS / lesson).glob("solution.*")
            for number, (code, (stem, edit)) in enumerate(answers):
                with self.subTest(lesson, number=number), tempfile.TemporaryDirectory() as scratch:
                    copy = shutil.copytree(LESSONS / lesson, Path(scratch, "lesson"))
                    (copy / solution.name).with_stem("exercise").write_text(
                        edit(solution.with_stem(stem).read_text()))
                    done = subprocess.run([WEFT, "run", copy / "exercise.toml", "--json", "-"],
                                          capture_output=True)
                    found = json.loads(done.stdout)["diagnostics"]
                    self.assertEqual(done.returncode, code, found)
                    if code == MISFIT:  # It compiles, but has not the PEs that the data is for.
                        self.assertEqual(found[0]["code"], "wrong-shape")


if __name__ == "__main__":
    unittest.main()
