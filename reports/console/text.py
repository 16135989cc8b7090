"""A result or a verdict for the terminal, of either kind of puzzle."""

import re

from cubeworks.models.result import Result, Status, Verdict
from cubeworks.reports import families
from cubeworks.reports.captions import advice_lines, counted, printable, wrapped


def full_text(result: Result) -> str:
    view = families.view_of(result)
    words = [f"{result.name}: {view.setting()}", *view.rules(), view.verdict(), *view.work()]
    words += [*view.findings(), *view.notes(brief=True)]
    return _joined([_lines(words), advice_lines(result), *families.answer_blocks(view)])


def model_text(result: Result) -> str:
    """For a modeller, who knows the puzzle and wants the result first."""
    view = families.view_of(result)
    verdict = view.verdict() or f"{result.status}."
    words = [
        f"{result.name}: {verdict[0].lower()}{verdict[1:]}",
        *view.results(),
        *view.notes(brief=True),
    ]
    if result.status == Status.UNSOLVABLE:  # the slip may be in the puzzle as it was read
        words += view.rules()
    work = [printable(line) for line in view.work()]
    return _joined([_lines(words), advice_lines(result), *families.answer_blocks(view), work])


def _lines(sentences: list[str]) -> list[str]:
    return [line for sentence in sentences for line in wrapped(sentence)]


def _joined(blocks: list[list[str]]) -> str:
    return "\n\n".join("\n".join(block) for block in blocks if block)


def brief_text(result: Result) -> str:
    """One line, for a long batch."""
    if result.status != Status.SOLVED:
        outcome = f"{result.status}: {result.reason}"
    elif result.cost is not None:
        outcome = f"cost {result.cost}"
        if result.rolls is not None:
            outcome += f" in {counted(result.rolls, 'roll')}"
        if result.count or result.uncounted:
            outcome += f", {counted(result.count, 'best route')}" if result.count else ", no count"
    else:
        outcome = "folds" if result.count is None else counted(result.count, "folding")
        if result.twists is not None:
            outcome += f", in {counted(len(result.twists), 'twist')}"
        outcome += f"; {result.reason}" if result.reason else ""
    chain = f" {result.chain}" if result.chain else ""
    clauses = (re.split("[,:.]", sentence)[0] for sentence in result.assumed or ())
    assumed = "".join(f" [assumed: {clause}]" for clause in clauses)
    return printable(f"{result.name}{chain}: {outcome} ({result.method}){assumed}")


def verdict_text(verdict: Verdict) -> str:
    if not verdict.legal:
        return printable(f"Illegal: {verdict.reason}.") + _ending(verdict)
    if verdict.rolls is not None:
        rolls = counted(verdict.rolls, "roll")
        words = f"has {rolls}" if verdict.cost is None else f"costs {verdict.cost} in {rolls}"
        words = f"Legal: the route {words}."
    elif verdict.cost is not None:
        words = f"Legal: the folding costs {verdict.cost}."
    else:
        words = "Legal: the chain fits the shape."
    if verdict.optimum is not None:
        above = None if verdict.cost is None else verdict.cost - verdict.optimum
        how = {None: "", 0: ", so it is optimal"}.get(above, f", {above} less")
        words += f" The optimum is {verdict.optimum}{how}."
    elif verdict.reason:
        words += f" The optimum isn't known: {verdict.reason}."
    return printable(words) + _ending(verdict)


def _ending(verdict: Verdict) -> str:
    if not verdict.die:
        return ""
    sides = ", ".join(f"{side} {face}" for side, face in verdict.die._asdict().items())
    return f"\nIt ends on {verdict.end}, with {sides}."
