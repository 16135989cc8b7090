"""Holds the runs of one puzzle against each other, and says which are right.

Only runs under the same rules are rivals. An answer that has passed the checker is evidence,
whoever found it and whether or not that run finished. A claim that there is nothing better, or
nothing at all, is wrong if such an answer refutes it.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from cubeworks.models.exact import costs_tie
from cubeworks.models.method import Method
from cubeworks.models.result import Result, Status
from cubeworks.models.run.compare.measure import Measurement

ALONE = "no other method shares its check_answer and cost_of"


@dataclass(frozen=True)
class Row:
    """One method's run on one puzzle, with one seed."""

    method: Method
    measured: Measurement
    settings: Mapping[str, Any]
    reused: bool = False
    """Whether it was made before, and taken from the journal."""
    agrees: bool | None = None
    """`None` where it claims nothing, or there is nothing to hold its claim against."""
    difference: str | None = None
    unranked: str | None = None
    """Why it can't be ranked among the other runs, if it can't."""

    @property
    def result(self) -> Result:
        return self.measured.result

    @property
    def rules(self) -> str:
        """Equal for the methods that solve the same puzzle, and empty for ours."""
        return self.method.file.rules if self.method.file else ""

    @property
    def failed(self) -> bool:
        """Whether it shows a crash or a fault of ours. A modeller's own rules may well differ."""
        ours = self.method.exact and self.method.ours
        return self.result.status == Status.ERROR or (ours and self.agrees is False)

    @property
    def has_answer(self) -> bool:
        """Whether it found an answer that passed the checker."""
        result = self.result
        if not self.method.exact or result.status not in (Status.SOLVED, Status.STOPPED):
            return False
        return any(part is not None for part in (result.cells, result.route, result.best_cost))

    @property
    def cost(self) -> Any:
        """What its answer costs by a measure that its rivals share: their `cost_of`, or else the
        puzzle's own. A file with only a `check_answer` has no such measure."""
        file = self.method.file
        if not self.has_answer or (file and file.check_answer and not file.cost_of):
            return None
        return _stated_cost(self.result)

    @property
    def own_objective(self) -> Any:
        """The value that it optimised, if that is something other than the shared cost."""
        result, file = self.result, self.method.file
        if not (file and self.has_answer) or file.cost_of:
            return None
        if self.cost is None:
            return _stated_cost(result) if result.objective is None else result.objective
        # A graph's paths leave out what the start is charged, as no edge leads into it.
        charges = (0, getattr(result.puzzle, "start_cost", 0))
        if result.objective is None or any(
            _tie(result.objective, self.cost - charge, result) for charge in charges
        ):
            return None
        return result.objective

    @property
    def cost_bound(self) -> Any:
        """For a stopped run, the least `cost` that might still be possible."""
        result, file = self.result, self.method.file
        if result.status != Status.STOPPED or result.bound is None:
            return None
        if self.cost is None:
            return result.bound if not file or file.cost_of else None
        if self.own_objective is not None:
            return None
        return result.bound + self._start_charge

    @property
    def improvements(self) -> list[tuple[float, float]]:
        """The seconds at which it found each better answer, and that answer's `cost`."""
        found = self.result.improvements
        if not found or self.cost is None or self.own_objective is not None:
            return []
        if _tie(found[-1][1], self.cost, self.result):
            return list(found)
        return [(seconds, cost + self._start_charge) for seconds, cost in found]

    @property
    def _start_charge(self) -> Any:
        """What a model's objective leaves out of the cost that it minimises."""
        return 0 if self.result.objective is None else self.cost - self.result.objective


def needs_a_referee(rows: Sequence[Row]) -> bool:
    """Whether `auto` should be run too. A model can't vouch for its own proof."""
    claims = [row for row in rows if not row.rules and row.result.status.decided]
    return bool(claims) and not any(_is_search(row) or _is_evident(row) for row in claims)


def judge_rows(rows: Sequence[Row], referee: Row | None = None) -> list[Row]:
    """The rows with their verdicts. The referee is a run of `auto`, which gets no row."""
    by_rules: dict[str, list[Row]] = {}
    for row in rows:
        by_rules.setdefault(row.rules, []).append(row)
    rivals = {
        rules: _Rivals(group, None if rules else referee, among_others=len(by_rules) > 1)
        for rules, group in by_rules.items()
    }
    return [rivals[row.rules].judge(row) for row in rows]


class _Rivals:
    """The runs of one puzzle under one set of rules."""

    def __init__(self, rows: Sequence[Row], referee: Row | None, among_others: bool) -> None:
        everyone = [*rows, referee] if referee else list(rows)
        self._answered = [row for row in everyone if row.has_answer]
        self._decided = [r for r in everyone if r.method.exact and r.result.status.decided]
        searches = [row for row in self._decided if _is_search(row)]
        self._trusted = searches or [row for row in self._decided if row.method.ours]
        priced = [row for row in self._answered if row.cost is not None]
        self._cheapest = min(priced, key=_by_cost, default=None)
        self._objectives_differ = _objectives_differ([row for row in rows if row.has_answer])
        self._counted = [
            row for row in self._trusted or self._decided if self._counts_the_best(row)
        ]
        self._unranked = None
        if among_others and len({row.method.name for row in rows}) == 1:
            self._unranked = ALONE if rows[0].rules else "the others have rules of their own"
        elif self._objectives_differ:
            self._unranked = "the objectives differ, and no cost_of is shared"
        elif self._counted and self._right_count() is None:
            self._unranked = "the counts differ, and nothing shows which is right"

    def judge(self, row: Row) -> Row:
        row, result = replace(row, unranked=self._unranked), row.result
        if result.status == Status.ERROR and (result.cells, result.route) != (None, None):
            return replace(row, agrees=False)  # the checker rejected its answer
        if not result.status.decided:
            return row
        differences = [self._refutation(row)]
        if not row.method.exact and result.status == Status.SOLVED:
            differences.insert(0, result.reason)  # what the checker said of its claim
        if any(differences):
            return replace(row, agrees=False, difference="; ".join(filter(None, differences)))
        if not self._is_confirmed(row):
            return row
        if remark := self._other_placements(row):
            # A model may break symmetries by hand, so only ours must have every placement.
            return replace(row, agrees=not row.method.ours, difference=remark)
        return replace(row, agrees=True)

    def _refutation(self, row: Row) -> str | None:
        """How the evidence contradicts a run that claims to have decided the puzzle."""
        result, cheapest = row.result, self._cheapest
        if result.status == Status.UNSOLVABLE:
            if not self._answered:
                return None
            return f"{self._answered[0].method.name} finds the puzzle solved"
        if not row.method.exact and self._trusted and not self._answered:
            return f"{self._trusted[0].method.name} finds the puzzle unsolvable"
        claimed = row.cost if row.method.exact else result.cost
        if cheapest and claimed is not None and not _tie(claimed, cheapest.cost, result):
            if cheapest.result.status.decided and (self._trusted or not row.rules):
                return f"the optimum is {cheapest.cost}"
            return f"{cheapest.method.name} found an answer that costs {cheapest.cost}"
        by_our_rules = row.method.exact and not row.rules
        if cheapest and by_our_rules and (result.rolls or 0) > (cheapest.result.rolls or 0):
            return f"{cheapest.method.name} needs only {cheapest.result.rolls} rolls"
        return self._other_count(row)

    def _counts_the_best(self, row: Row) -> bool:
        """Whether it has a count of the same thing as its rivals."""
        if row.result.count is None or not row.has_answer:
            return False
        if row.own_objective is not None and (self._objectives_differ or self._trusted):
            return False
        return self._is_cheapest(row)

    def _is_cheapest(self, row: Row) -> bool:
        return not self._cheapest or _tie(row.cost, self._cheapest.cost, row.result)

    def _right_count(self) -> Row | None:
        """The run whose count stands, or `None` if it is one model's word against another's."""
        if not self._trusted and self._counted[0].result.cells is not None:
            # Every folding that a model counts has been checked, so it can only have too few.
            return max(self._counted, key=lambda row: row.result.count or 0)
        votes = Counter(row.result.count for row in self._counted).most_common()
        if not self._trusted and len(votes) > 1 and votes[0][1] == votes[1][1]:
            return None
        return next(row for row in self._counted if row.result.count == votes[0][0])

    def _other_count(self, row: Row) -> str | None:
        if not self._counts_the_best(row):
            return None
        right = self._right_count() if self._counted else None
        if right and right.result.count != row.result.count:
            return f"{right.method.name} counts {right.result.count}"
        for other in [] if self._objectives_differ else self._answered:
            reached = other.result.count_at_least or 0
            if self._is_cheapest(other) and reached > (row.result.count or 0):
                return f"{other.method.name} had counted {reached} when it was stopped"
        return None

    def _other_placements(self, row: Row) -> str | None:
        rivals = [other for other in self._counted if other.result.placements is not None]
        if not rivals or row.result.placements is None or not self._counts_the_best(row):
            return None
        most = max(rivals, key=lambda other: other.result.placements or 0)
        if most.result.placements == row.result.placements:
            return None
        return (
            f"it has {row.result.placements:,} placements, "
            f"where {most.method.name} has {most.result.placements:,}"
        )

    def _is_confirmed(self, row: Row) -> bool:
        """Whether a run that isn't refuted has been held against anything but its own word."""
        if self._unranked and row.method.file and row.has_answer and self._unranked != ALONE:
            return False
        if row.result.count is not None and row.has_answer and not self._counts_the_best(row):
            return False
        if self._trusted or (_is_evident(row) and not row.rules):
            return True
        return any(other.method.name != row.method.name for other in self._decided + self._answered)


def _is_search(row: Row) -> bool:
    """Whether it is one of our exact searches, which have no model that could be edited."""
    return row.method.exact and not row.method.is_model


def _is_evident(row: Row) -> bool:
    """A folding that has passed the checker is all the proof that there is one."""
    return row.result.cells is not None and row.result.count is None


def _objectives_differ(answered: Sequence[Row]) -> bool:
    """Whether the runs can't all have optimised one thing. The optimum of a run that was stopped
    lies between its objective and its bound."""
    optimised = [row for row in answered if row.own_objective is not None]
    if not optimised or len({row.method.name for row in answered}) == 1:
        return False
    if len(optimised) < len(answered):
        return True
    ranges: list[list[Any]] = []
    for row in optimised:
        ends = [row.own_objective]
        if row.result.status == Status.STOPPED and row.result.bound is not None:
            ends.append(row.result.bound)
        ranges.append(ends)
    low, high = max(map(min, ranges)), min(map(max, ranges))
    return bool(low > high) and not _tie(low, high, optimised[0].result)


def _stated_cost(result: Result) -> Any:
    return result.best_cost if result.cost is None else result.cost


def _by_cost(row: Row) -> tuple[Any, ...]:
    """Of two routes that cost the same, the one with fewer rolls is the better."""
    return row.cost, row.result.rolls or 0, not row.result.status.decided


def _tie(a: Any, b: Any, result: Result) -> bool:
    """Whether two costs are equal, given that a float may be a sum over the whole answer."""
    return costs_tie(a, b, terms=result.rolls or len(result.cells or ()))
