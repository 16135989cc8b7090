"""A model's run on several puzzles, as a table that is printed row by row."""

from collections.abc import Iterable, Mapping
from typing import Any

from cubeworks.reports.captions import counted, model_size, printable

WIDEST_NAME = 40
"""A longer name pushes its own row out of line, and not the others."""


class RunTable:
    def __init__(self, names: Iterable[str]) -> None:
        widest = max(len(printable(name)) for name in ["puzzle", *names])
        self._name_width = min(widest, WIDEST_NAME)

    def heading(self) -> str:
        return self._line("puzzle", "status", "result", "seconds", "model")

    def row(self, record: Mapping[str, Any]) -> str:
        """From what `--json` would print. Any reason follows the model's size."""
        seconds = f"{record['seconds']:.3f}" if "seconds" in record else ""
        remarks = [model_size(record.get("stats", {})), record.get("reason")]
        if "broken_rule" in record:
            remarks.append(f"relaxed: {record['broken_rule']}")
        remarks += [f"assumed: {sentence}" for sentence in record.get("assumed", ())]
        remark = "; ".join(filter(None, remarks))
        return self._line(record["name"], record["status"], _result(record), seconds, remark)

    def _line(self, name: str, status: str, result: str, seconds: str, remark: str) -> str:
        name = printable(name).ljust(self._name_width)
        return f"{name}  {status:<10}  {result:<28}  {seconds:>7}  {printable(remark)}".rstrip()


def _result(record: Mapping[str, Any]) -> str:
    parts = []
    if "cost" in record:
        parts.append(f"cost {record['cost']:,}")
    elif "best_cost" in record:
        parts.append(f"best cost {record['best_cost']:,}")
    if record.get("objective") not in (None, record.get("cost"), record.get("best_cost")):
        parts.append(f"objective {record['objective']:,}")
    if record["status"] == "stopped" and "bound" in record:
        parts.append(f"bound {record['bound']:,}")
    noun = "folding" if record.get("kind") == "snake" else "route"
    if record.get("count"):
        parts.append(counted(record["count"], noun))
    elif record.get("count_at_least"):
        parts.append(f"at least {counted(record['count_at_least'], noun)}")
    return ", ".join(parts) or ("folds" if record["status"] == "solved" else "")
