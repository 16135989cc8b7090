"""Which readings of an ambiguous chain fold. This helps its owner to choose, and never chooses."""

from dataclasses import replace

from cubeworks.models.inputs.snake.chains import Ambiguous, describe_choices
from cubeworks.models.result import Result
from cubeworks.models.search import Search
from cubeworks.models.snake.advice.suggestions import suggest, suggest_toys
from cubeworks.models.snake.advice.trials import Trials, toys_for

EFFORT = 3
"""For all the trials together, of which one may take a third."""
FOLDS, DOES_NOT_FOLD = "folds", "doesn't fold"


def try_choices(error: Ambiguous, search: Search | None = None) -> list[str]:
    """For each choice, whether it folds, in words. They are empty if that isn't soon known."""
    trials, findings = Trials(EFFORT / 3, EFFORT, search or Search()), []
    for puzzle, _ in error.choices:
        if toy := toys_for(puzzle.shape, puzzle.loop).get(puzzle.chain):
            findings.append(f"{FOLDS} and is sold as {toy}")
        else:
            findings.append({True: FOLDS, False: DOES_NOT_FOLD, None: ""}[trials.folds(puzzle)])
    return findings


def with_what_folds(result: Result, error: Ambiguous, search: Search) -> Result:
    """Adds what is soon known of each choice to the reason, and the slips that are likely."""
    findings = try_choices(error, search)
    assert error.typed
    if set(findings) == {DOES_NOT_FOLD}:
        slips = suggest(error.typed, search)
    else:
        slips = suggest_toys(error.typed, [choice.puzzle.chain for choice in error.choices])
    origin = str(error).removesuffix(describe_choices(error.choices))
    reason = origin + describe_choices(error.choices, findings)
    return replace(result, reason=reason, suggestions=slips or None)
