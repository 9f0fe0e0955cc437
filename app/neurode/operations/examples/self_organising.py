"""Competition, unsupervised Hebbian learning, the Neocognitron, and reinforcement."""

import numpy as np

from neurode.data.draws import FIRST_SET_STREAM, Draws
from neurode.data.sets.pictures import glyphs
from neurode.model.base import Floats
from neurode.operations.examples.parts import (
    Written,
    drawing,
    lazy,
    lesson,
    letters,
    named,
    noisy,
    of_dataset,
    of_system,
    weighted,
)
from neurode.operations.systems import class_keys

_FOUR_VECTORS = [[1, 1, 0, 0], [0, 0, 0, 1], [1, 0, 0, 0], [0, 0, 1, 1]]


def _draws(seed: int = 1) -> Draws:
    return Draws(seed, FIRST_SET_STREAM)


def _blobs(centres: list[list[float]], count: int, spread: float) -> Floats:
    return np.asarray(np.resize(centres, (count, 2)) + spread * _draws().normal(count, 2)).round(2)


def _two_pairs() -> Written:
    system = weighted(of_system("competitive", 2, 2), [0.4, 0.6, 0.6, 0.4])
    return lesson(
        system, [[0.1, 0.8], [0.9, 0.2], [0.2, 1], [0.8, 0]], [[0.3, 0.6]], epochs=3, rate_factor=0.5
    )


def _clouds() -> Written:
    system = weighted(of_system("competitive", 2, 4), [0.45, 0.5, 0.55, 0.5, 0.5, 0.45, 0.5, 0.55])
    return lesson(
        system, _blobs([[0.1, 0.4], [0.9, 0.7], [0.6, 0.1], [0.35, 0.9]], 160, 0.06), epochs=20, rate=0.02
    )


def _hamming_letters() -> Written:
    text = "AEIOUKNRST"
    system = named(
        of_system("maxnet", 35, 10, image_width=5),
        {f"y{place + 1}": letter for place, letter in enumerate(text)},
    )
    return lesson(system, letters(text), noisy(letters("KSA"), 0.1))


def _kohonen() -> Written:
    system = weighted(of_system("som", 4, 2), [[0.2, 0.6, 0.5, 0.9], [0.8, 0.4, 0.7, 0.3]])
    return lesson(system, _FOUR_VECTORS, epochs=10, rate=0.6, rate_factor=0.5)


def _unfolding() -> Written:
    system = weighted(
        of_system("som", 2, 100, output_width=10), _draws(2).uniform(200, low=0.45, high=0.55).round(3)
    )
    return lesson(system, _draws().uniform(500, 2).round(2), epochs=30, rate=0.2, radius=4) | {
        "shuffle": True
    }


def _lvq() -> Written:
    rows = [[1, 1, 0, 0], [0, 0, 0, 1], [0, 0, 1, 1], [1, 0, 0, 0], [0, 1, 1, 0]]
    return lesson(of_system("lvq", 4, 2), rows, [[0, 1, 1, 1]], np.eye(2)[[0, 1, 1, 0, 1]], epochs=5)


def _directions() -> Written:
    angles = np.resize([0.15, 0.8, 1.4], 90) + 0.04 * _draws().normal(90)
    points = np.column_stack([np.cos(angles), np.sin(angles)]) * _draws(2).uniform(90, 1, low=0.3)
    return lesson(of_system("art2", 2, 5), points.round(2), epochs=2, vigilance=0.99, noise=0)


def _conditioning(weights: list[float], rows: Floats | list[list[float]], **rule: float | str) -> Written:
    """A fixed synapse makes the neuron fire at first, and the others learn what comes with that."""
    sensors = {f"x{place + 1}": ("sensor", 0, 150 * place) for place in range(1 + len(weights))}
    cells = {
        "x0": ("dummy", 320, -160),
        **sensors,
        "y": ({"kind": "threshold", "tie": "high"}, 560, 75 * len(weights)),
    }
    synapses = [
        (source, "y", weight) for source, weight in zip(["x0", *sensors], [-0.5, 1, *weights], strict=True)
    ]
    network = drawing(cells, synapses, ["y"])
    for synapse in network["synapses"][:2]:
        synapse["frozen"] = True
    return lesson({"network": network, "rule": {"kind": "unsupervised_hebb"}}, rows, epochs=1, **rule)


def _instar_letter() -> Written:
    system = of_system("unsupervised_hebb", 35, image_width=5)
    system["network"]["cells"][-1]["activation"] = {"kind": "threshold", "theta": -1}
    return lesson(system, noisy(letters("K" * 60, 0), 0.2, low=0), epochs=2, form="instar", rate=0.03)


def _oja_cloud() -> Written:
    points = _draws().normal(150, 2) @ np.array([[0.8, 0.45], [-0.1, 0.2]])
    return lesson(
        weighted(of_system("oja", 2), [-0.3, 0.6]), (points - points.mean(axis=0)).round(2), epochs=10
    )


def shifted(pictures: Floats, down: int, across: int) -> Floats:
    """In a margin of two pixels."""
    framed = np.pad(pictures.astype(float), ((0, 0), (2, 2), (2, 2)))
    return np.roll(framed, (down, across), axis=(1, 2)).reshape(len(pictures), -1)


def _recogniser(pictures: Floats, names: str, planes: int, probes: list[tuple[int, int, int]]) -> Written:
    count, height, width = pictures.shape
    system = of_system(
        "neocognitron", (height + 4) * (width + 4), count, image_width=width + 4, hidden=planes
    )
    for cell, name in zip(
        (cell for cell in system["network"]["cells"] if cell["group"] == "y"), names, strict=True
    ):
        cell.update(class_keys("y", name))
    moved = [shifted(pictures, down, across)[which] for which, down, across in probes]
    return lesson(system, shifted(pictures, 0, 0), moved, np.eye(count))


def _strokes() -> Written:
    across = np.outer([0, 1, 0], np.ones(3))
    return _recogniser(np.array([across, across.T]), "—|", 2, [(0, 1, 0), (1, 0, -1)])


def _two_situations() -> Written:
    system = of_system("reinforcement", 2)
    network = system["network"] | {
        "cells": system["network"]["cells"][1:],
        "synapses": system["network"]["synapses"][1:],
    }
    return lesson(
        system | {"network": network}, [[1, 0], [1, 1]], (), [[0.6, 0.9], [0.4, 0.2]], epochs=2000, rate=0.2
    )


def _reward_alone() -> Written:
    points = _draws().uniform(120, 2, low=-1).round(2)
    chances = np.where((points @ [1, 2] > 0.3)[:, None], [0.2, 0.9], [0.9, 0.2])
    return lesson(of_system("reinforcement", 2), points, (), chances, epochs=100, rate=0.3, penalty=0.02)


_INSTAR_ROWS = [[1, 0.174, 0.985], [0, -0.174, 0.985]] * 3
_EXEMPLARS = [[1, -1, -1, -1], [-1, -1, -1, 1]]
_DIAGONAL = [[2, 2], [1, 1], [4, 4], [5, 5]]
_ART_LETTERS = letters("EOITUKOEIUTK", 0)

EXAMPLES = {
    "competitive": lazy("competitive", _two_pairs),
    "competitive-clouds": lazy("competitive", _clouds),
    "maxnet": lazy("maxnet", lambda: lesson(of_system("maxnet", 4), probes=[[0.2, 0.4, 0.6, 0.8]])),
    "hamming": lazy(
        "maxnet", lambda: lesson(of_system("maxnet", 4, 2), _EXEMPLARS, [[1, 1, -1, -1], [-1, -1, 1, 1]])
    ),
    "hamming-letters": lazy("maxnet", _hamming_letters),
    "som": lazy("som", _kohonen),
    "som-square": lazy("som", _unfolding),
    "som-iris": of_dataset("som", "iris", network="som"),
    "lvq": lazy("lvq", _lvq),
    "lvq-iris": of_dataset("lvq", "iris", network="lvq"),
    "art1": lazy(
        "art1", lambda: lesson(of_system("art1", 4, 3), _FOUR_VECTORS, [[1, 0, 0, 0], [1, 1, 1, 1]])
    ),
    "art1-letters": lazy(
        "art1",
        lambda: lesson(
            of_system("art1", 35, 10, image_width=5),
            _ART_LETTERS,
            noisy(_ART_LETTERS[:2], 0.04, low=0),
            vigilance=0.8,
        ),
    ),
    "art2": lazy(
        "art2", lambda: lesson(of_system("art2", 2, 2), [[0.8, 0.6], [0.6, 0.8]], epochs=1, iterations=3)
    ),
    "art2-directions": lazy("art2", _directions),
    "neocognitron": lazy("neocognitron", _strokes),
    "neocognitron-digits": lazy(
        "neocognitron",
        lambda: _recogniser(
            glyphs("0123456789").astype(float),
            "0123456789",
            6,
            [(2, 1, 1), (7, -1, 0), (4, 1, -1), (8, 0, 1)],
        ),
    ),
    "hebb-decay": lazy(
        "unsupervised_hebb",
        lambda: _conditioning([0], [[1, 1], [0, 1]] * 3, form="decay", rate=0.3),
    ),
    "instar": lazy("unsupervised_hebb", lambda: _conditioning([0, 0], _INSTAR_ROWS, form="instar", rate=0.6)),
    "instar-letter": lazy("unsupervised_hebb", _instar_letter),
    "oja": lazy("oja", lambda: lesson(weighted(of_system("oja", 2), [0.1, 0.1]), _DIAGONAL, epochs=20)),
    "oja-cloud": lazy("oja", _oja_cloud),
    "reinforcement": lazy("reinforcement", _two_situations),
    "reinforcement-line": lazy("reinforcement", _reward_alone),
}
