"""One line on a result or a verdict, of either kind of puzzle."""

from cubeworks.models.result import Result, Status, Verdict
from cubeworks.reports.captions import counted, printable


def brief_text(result: Result) -> str:
    """One line, for a long batch."""
    if result.status != Status.SOLVED:
        outcome = f"{result.status}: {result.reason}"
    elif result.cost is not None:
        outcome = f"cost {result.cost} in {counted(result.rolls or 0, 'roll')}"
        if result.count or result.uncounted:
            outcome += f", {counted(result.count, 'best route')}" if result.count else ", no count"
    else:
        outcome = "folds" if result.count is None else counted(result.count, "folding")
        if result.twists is not None:
            outcome += f", in {counted(len(result.twists), 'twist')}"
        outcome += f"; {result.reason}" if result.reason else ""
    chain = f" {result.chain}" if result.chain else ""
    return printable(f"{result.name}{chain}: {outcome} ({result.method})")


def verdict_text(verdict: Verdict) -> str:
    if not verdict.legal:
        return printable(f"Illegal: {verdict.reason}.")
    if verdict.cost is None:
        return "Legal: the chain fills the shape."
    legal = f"Legal: the route costs {verdict.cost} in {counted(verdict.rolls or 0, 'roll')}."
    if verdict.optimum is None:
        return printable(f"{legal} The optimum isn't known: {verdict.reason}.")
    above = verdict.cost - verdict.optimum
    return f"{legal} The optimum is {verdict.optimum}, " + (
        f"{above} less." if above else "so it is optimal."
    )
