"""Edited copies of the model scripts, as a modeller would make them."""

from pathlib import Path

from support.cases import ROOT

SCRIPTS = {"snake": ROOT / "models/snake/model.py", "rolling": ROOT / "models/rolling/model.py"}


def edited(kind, *lines, without=(), name="mine.py"):
    """The lines go in just before the builder returns."""
    text = SCRIPTS[kind].read_text(encoding="utf-8")
    ending = {"snake": "    return model\n", "rolling": "    return graph\n"}[kind]
    assert text.count(ending) == 1
    text = text.replace(ending, "".join(f"    {line}\n" for line in lines) + ending)
    for line in [without] if isinstance(without, str) else without:
        assert f"    {line}\n" in text
        text = text.replace(f"    {line}\n", "")
    Path(name).write_text(text, encoding="utf-8")
    return name
