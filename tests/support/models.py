"""Edited copies of the model scripts, as a modeller would make them."""

from pathlib import Path

from support.cases import ROOT

SCRIPTS = {
    ("snake", "today"): ROOT / "models/snake/model.py",
    ("snake", "released"): ROOT / "tests/released/snake_script.py",
    ("rolling", "today"): ROOT / "models/rolling/model.py",
    ("rolling", "released"): ROOT / "tests/released/rolling_script.py",
}


def edited(kind, *lines, without=None, age="today", name="mine.py"):
    """The lines go in just before the builder returns."""
    text = SCRIPTS[kind, age].read_text(encoding="utf-8")
    ending = {"snake": "    return model\n", "rolling": "    return graph\n"}[kind]
    assert text.count(ending) == 1 and (without is None or f"    {without}\n" in text)
    text = text.replace(ending, "".join(f"    {line}\n" for line in lines) + ending)
    Path(name).write_text(text.replace(f"    {without}\n", ""), encoding="utf-8")
    return name
