"""Students who see only the sheet. Each goes on from the values as written, and may make one kind of slip."""

import math
import re
from decimal import ROUND_HALF_UP, Decimal
from functools import partial, reduce


def number(text):
    return float(text.replace("−", "-"))


def to_places(places, value):
    return float(Decimal(f"{value:.11f}").quantize(Decimal(10) ** -places, ROUND_HALF_UP))


def places_on(sheet):
    return int(found[1]) if (found := re.search(r"Round to (\d)", sheet["task"])) else 2


def habits_for(places):
    asked, finer, to_even = (
        partial(to_places, places),
        partial(to_places, places + 1),
        partial(round, ndigits=places),
    )
    return {
        "rounds each slope": {"slopes": asked},
        "rounds each product": {"scratch": asked},
        "multiplies from the right": {"scratch": asked, "order": reversed},
        "rounds everything": {"scratch": asked, "slopes": asked},
        "rounds halves to even": {"scratch": to_even, "rounding": to_even},
        "writes one more decimal": {"scratch": finer, "rounding": finer},
        "keeps one more than is written": {"scratch": finer, "keeps": finer},
        "keeps every digit": {"keeps": float},
    }


class Student:
    def __init__(
        self,
        sheet,
        slip=None,
        rounding=None,
        *,
        scratch=float,
        slopes=float,
        keeps=None,
        order=list,
        blunders=(),
    ):
        """`scratch` and `slopes` round what is not asked, and `keeps` what the student goes on with."""
        rounding = rounding or partial(to_places, places_on(sheet))
        self.scratch, self.slopes, self.keeps, self.order = scratch, slopes, keeps or rounding, order
        self.sheet, self.slip, self.rounding, self.answers = sheet, slip, rounding, {}
        self.blunders = dict(blunders)
        self.blanks = iter([box["id"] for row in sheet["rows"] for box in row["boxes"] if "id" in box])
        rules = re.sub("<.*?>", "", " ".join(sheet["rules"]))
        self.rate = number(found[1]) if (found := re.search(r"η = (\S+)", rules)) else 1
        self.rate = 1 if slip == "forgot_rate" else self.rate
        if found := re.search(r"&gt; (\S+), else (\S+)", rules):
            self.theta, self.low = map(number, found.groups())
        self.opening = {box["label"]: number(box["given"]) for box in sheet["rows"][0]["opening"]}
        self.weights = [value for label, value in self.opening.items() if label.startswith("w")]
        self.first = list(self.weights)

    def write(self, value):
        if self.slip == "cut_off":
            scale = 10 ** places_on(self.sheet)
            value = math.trunc(round(value * scale, 8)) / scale
        blank = next(self.blanks)
        value += self.blunders.get(blank, 0)
        self.answers[blank] = self.rounding(self.keeps(value))
        return self.keeps(value)

    def times(self, *factors):
        return reduce(lambda so_far, factor: self.scratch(so_far * factor), self.order(factors))

    def dot(self, weights, inputs):
        return round(sum(self.times(w, x) for w, x in zip(weights, inputs, strict=True)), 10)

    def sigmoid(self, net):
        return 1 / (1 + self.scratch(math.exp(-net)))

    def rows(self):
        for row in self.sheet["rows"]:
            told = [(box["label"], number(box["given"])) for box in row["boxes"] if "given" in box]
            yield ([value for label, value in told if label[0] == first] for first in "xt")

    def net(self, weights, inputs):
        return self.write(
            self.dot(weights[1:], inputs[1:]) if self.slip == "forgot_bias" else self.dot(weights, inputs)
        )

    def stepped(self, net):
        theta = 0 if self.slip == "forgot_threshold" else self.theta
        is_high = net >= theta if self.slip == "tie_taken_high" else net > theta
        return self.write(1 if is_high else -1 - self.low if self.slip == "other_low_value" else self.low)

    def error(self, so_far, target, output):
        so_far = 0 if self.slip == "error_not_cumulative" else so_far
        square = self.times(target - output, target - output)
        return self.write(so_far + self.times(square, 1 if self.slip == "forgot_half" else 0.5))

    def miss(self, target, output):
        if self.slip == "target_for_error":
            return target if target != output else 0
        return output - target if self.slip == "reversed_error" else target - output

    def moved(self, totals, factor, inputs):
        inputs = [1] * len(inputs) if self.slip == "forgot_input" else inputs
        inputs = [0, *inputs[1:]] if self.slip == "bias_not_updated" else inputs
        return [
            self.write(total + self.times(self.rate, factor, x))
            for total, x in zip(totals, inputs, strict=True)
        ]

    def used(self):
        return self.first if self.slip == "old_weights" else self.weights

    def weighted_sum(self):
        for inputs, _ in self.rows():
            self.stepped(self.net(self.weights, inputs))

    threshold = weighted_sum

    def perceptron(self):
        error = 0
        for place, (inputs, [target]) in enumerate(self.rows()):
            output = self.stepped(self.net(self.used(), inputs))
            error = self.error(error if place % 3 or self.slip == "error_not_reset" else 0, target, output)
            self.weights = self.moved(self.weights, self.miss(target, output), inputs)

    def incremental(self):
        error = 0
        for inputs, [target] in self.rows():
            net = self.net(self.used(), inputs)
            error = self.error(error, target, net)
            self.weights = self.moved(self.weights, self.miss(target, net), inputs)

    def batch(self):
        error, sums = 0, [0] * 3
        for inputs, [target] in self.rows():
            moved = [w + each for w, each in zip(self.weights, sums, strict=True)]
            net = self.net(moved if self.slip == "updated_inside_batch" else self.weights, inputs)
            error = self.error(error, target, net)
            sums = self.moved(
                [0] * 3 if self.slip == "not_accumulated" else sums, self.miss(target, net), inputs
            )
        for weight, each in zip(self.weights, sums, strict=True):
            self.write(weight + each)

    def hebb(self):
        for inputs, [target] in self.rows():
            self.weights = self.moved(self.weights, target, inputs)

    def backprop(self):
        [(inputs, [target])], outer = self.rows(), self.weights[6:]
        inner, sign = (self.weights[:3], self.weights[3:6]), -1 if self.slip == "exponent_sign" else 1
        nets = [self.net(weights, inputs) for weights in inner]
        hidden = [1, *(self.write(self.sigmoid(sign * net)) for net in nets)]
        output = self.write(self.sigmoid(sign * self.net(outer, hidden)))
        self.error(0, target, output)

        def slope(value):
            factors = [value, 1 - value] if self.slopes is float else [self.slopes(value * (1 - value))]
            return [] if self.slip == "forgot_slope" else factors

        delta = self.write(self.times(self.miss(target, output), *slope(output)))
        early = self.rate * delta * (self.slip == "new_weights_for_delta")
        deltas = [
            self.write(self.times(w + early * h, delta, *slope(h)))
            for w, h in zip(outer[1:], hidden[1:], strict=True)
        ]
        self.moved(outer, delta, hidden)
        for weights, each in zip(inner, deltas, strict=True):
            self.moved(weights, each, inputs)

    def hopfield(self):
        probe = [self.opening[f"s{unit}"] for unit in range(1, 6)]
        states = list(probe)
        for unit in range(5):
            weights = [
                self.opening.get(f"w{min(unit, other) + 1},{max(unit, other) + 1}", 0) for other in range(5)
            ]
            net = self.write(self.dot(weights, probe if self.slip == "old_states" else states))
            tied = {"tie_taken_high": 1, "tie_taken_low": -1}.get(self.slip, states[unit])
            states[unit] = self.write(math.copysign(1, net) if net else tied)

    def som(self, takes_root=False):
        prototypes = [self.weights[:3], self.weights[3:6]]
        power = 0.5 if takes_root != (self.slip in ("took_root", "forgot_root")) else 1
        for inputs, classes in self.rows():
            gaps = [[x - w for w, x in zip(each, inputs, strict=True)] for each in prototypes]
            distances = [self.write(self.dot(each, each) ** power) for each in gaps]
            winner = distances.index((max if self.slip == "wrong_extreme" else min)(distances))
            self.write(winner + 1)
            way = (1 if not classes or classes[winner] else -1) * (
                -1 if self.slip == "wrong_direction" else 1
            )
            prototypes = [
                [
                    self.write(w + (place == winner) * way * self.times(self.rate, x - w))
                    for w, x in zip(each, inputs, strict=True)
                ]
                for place, each in enumerate(prototypes)
            ]

    def lvq(self):
        self.som(takes_root=True)

    def m_of_n(self):
        n, weight, m = re.search(
            r"has (\d) inputs.* weight (\d[.\d]*\d).* least (\d)", self.sheet["task"]
        ).groups()
        false = 0 if self.slip == "false_as_zero" else -1
        sums = [self.write(float(weight) * (true + false * (int(n) - true))) for true in (int(m), int(m) - 1)]
        self.write(-sums[1])


def answers_of(generator, sheet, **habits):
    student = Student(sheet, **habits)
    getattr(student, generator)()
    assert next(student.blanks, None) is None
    return student.answers
