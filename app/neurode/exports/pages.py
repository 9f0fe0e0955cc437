"""The exports that a browser shows: a page to print, a run's table, and a replay."""

from functools import partial
from typing import Any

from neurode.drawing.geometry import enclosing
from neurode.drawing.look import LOOK
from neurode.explain.markup import HTML
from neurode.exports.diagram import frame_of, resting_frame, scene_of
from neurode.exports.excerpt import Excerpt, Length, excerpt_of
from neurode.exports.solution import illustrated_solution, opening_view, solution_of
from neurode.exports.source import Source
from neurode.exports.svg import elements_of, framed, svg_of
from neurode.messages import sentence
from neurode.templating import TEMPLATES

_TABLE_LENGTH = Length(steps=30, size=20_000)
_REPLAY_LENGTH = Length(steps=120, size=3000)
_MOST_DRAWN_PHASES = 12
_MOST_DRAWN_PARTS = 150_000
"""Cells and arrows, over all the frames of phases."""


def _render(template: str, source: Source, **context: Any) -> bytes:
    language = source.view.language
    words = partial(sentence, params={}, language=language)
    return (
        TEMPLATES.get_template(f"exports/{template}.html")
        .render(language=language, word=words, **context)
        .encode()
    )


def as_print_page(source: Source) -> bytes:
    solution, opening = illustrated_solution(source, HTML)
    picture = svg_of(opening, "light", source.title)
    return _render("solution", source, solution=solution, picture=picture, inks=LOOK["inks"]["light"])


def as_table(source: Source) -> bytes:
    """A piece of a page, as a notebook shows it."""
    excerpt = excerpt_of(source, _TABLE_LENGTH, explains=False)
    return _render("table", source, solution=solution_of(source, HTML, excerpt))


def _film(source: Source, excerpt: Excerpt) -> tuple[dict[str, Any], str]:
    """Every frame's picture, and the empty SVG that they all fit. What stays the same is written once."""
    elements: dict[str, int] = {}
    frames: list[dict[str, Any]] = []
    corners, number, step_count = [], 0, sum(len(stretch.steps) for stretch in excerpt.stretches)
    for setup, steps, _ in excerpt.stretches:
        scene = scene_of(source, setup)
        most_phases = min(_MOST_DRAWN_PHASES, _MOST_DRAWN_PARTS // (step_count * scene.part_count))
        moments = []
        if not frames:
            moments.append(
                (-1, 0, resting_frame(opening_view(source, excerpt), setup, frame_of(setup, steps[0]).before))
            )
        for step in steps:
            count = len(step.get("phases", []))
            # A step of very many phases or arrows is shown whole.
            within = range(1, count) if count <= most_phases else []
            moments += [(number, shown, frame_of(setup, step, shown)) for shown in within]
            moments.append((number, count, frame_of(setup, step)))
            number += 1
        for place, shown, frame in moments:
            source.deadline.enforce()
            marks, extent = scene.picture(frame)
            written = elements_of(marks, source.view.theme)
            corners += [extent.start, extent.end]
            drawn = [elements.setdefault(each, len(elements)) for each in written]
            frames.append({"step": place, "phases": shown, "elements": drawn})
    return {"elements": list(elements), "frames": frames}, framed(
        [], enclosing(corners), source.view.theme, source.title
    )


def as_replay(source: Source) -> bytes:
    excerpt = excerpt_of(source, _REPLAY_LENGTH, explains=True)
    film, picture = _film(source, excerpt)
    solution, inks = solution_of(source, HTML, excerpt), LOOK["inks"][source.view.theme]
    return _render("replay", source, solution=solution, film=film, picture=picture, inks=inks)
