"""The catalogues and the docs keep up with the code."""

import json
import re
from pathlib import Path

import pytest

from neurode.messages import catalogue
from neurode.rules import RULES
from neurode.settings import Limits, Settings

ROOT = Path(__file__).parent.parent


def text_of(pattern):
    return "\n".join(path.read_text(encoding="utf-8") for path in ROOT.glob(pattern))


@pytest.mark.parametrize("language", ["en", "id"])
def test_every_code_that_the_server_sends_has_a_sentence(language):
    source = text_of("app/neurode/**/*.py")
    problems = re.findall(r'(?:Problem|blame|refuse_above)\([^"()]*"(\w+)"', source)
    keys = {f"problem.{code}" for code in problems}
    keys |= set(re.findall(r'"((?:outcome|verdict|separability)\.\w+)"', source))
    for kind, rule in RULES.items():
        keys |= {f"rule.{kind}.title", f"rule.{kind}.formula"}
        keys |= {f"preset.{preset['id']}" for preset in rule.presets}
        for name, schema in rule.model_json_schema()["properties"].items():
            if name != "kind":
                keys |= {
                    f"parameter.{name}",
                    *(f"parameter.{name}.{word}" for word in schema.get("enum", [])),
                }
    assert len(keys) > 80
    assert keys - catalogue(language).keys() == set()


def test_no_style_picks_elements_by_their_tag_under_has():
    """Chromium then restyles every such element on the page, at each step."""
    styles = text_of("static/styles/*.css")
    assert not re.findall(r":has\([^{]*?\)[ >]+(?::is\()?[a-z][^{]*\{", styles)


def test_no_words_on_the_page_bypass_the_catalogue():
    source = text_of("static/**/*.tsx")
    between_tags = re.findall(r"(?<![=-])>\s*([A-Za-z][a-z]{2,}[^<>{}()=;]*)</", source)
    in_attributes = re.findall(r'(?:label|title|placeholder|caption)="([^"]*[A-Za-z]{2}[^"]*)"', source)
    keys = {key for area in ROOT.glob("static/locales/en/*") for key in json.loads(area.read_bytes())}
    keys |= catalogue("en").keys()
    assert [text for text in between_tags + in_attributes if text not in keys] == ["Neurode"]


@pytest.mark.parametrize("name", [*Settings.model_fields, *Limits.model_fields])
def test_every_setting_is_documented(name):
    assert f"`NEURODE_{name.upper()}`" in text_of("docs/running.md")


def test_every_call_is_documented(api, server):
    paths = api.get(f"{server.url}/openapi.json").json()["paths"]
    assert [path for path in paths if f" {path.removeprefix('/api/v1')}`" not in text_of("docs/*.md")] == []
