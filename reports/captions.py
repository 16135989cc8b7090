"""The words around a page or a picture: its title, the outcome and the rules."""

from cubeworks.models.result import Result, Status
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.snake.puzzle import SnakePuzzle

LABELS = {
    "top-before": "The die may enter a numbered cell only with that number on top before the roll.",
    "top-after": "The die may enter a numbered cell only with that number on top after the roll.",
    "bottom-after": "The die may enter a numbered cell only by landing on that number.",
    "weight": "A cell's number multiplies what is charged there.",
}


def printable(text: str) -> str:
    """The text with its control characters written as escapes."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def summary(result: Result) -> str:
    """The puzzle and what was found, in a sentence or two."""
    puzzle = result.puzzle
    if isinstance(puzzle, SnakePuzzle):
        chain = "loop" if puzzle.loop else "chain"
        words = f"A {chain} of {counted(len(puzzle.shape), 'cubelet')} for the {puzzle.shape}."
        if result.count is not None:
            words += f" {counted(result.count, 'folding')}, up to the symmetries of the shape."
        elif result.count_at_least:
            words += f" At least {counted(result.count_at_least, 'folding')}."
        return words
    if isinstance(puzzle, RollingPuzzle):
        words = f"From {puzzle.start} to {puzzle.goal} on the {puzzle.board}."
        rolls = "" if result.rolls is None else f", in {counted(result.rolls, 'roll')}"
        if result.cost is not None:
            words += f" The cheapest route costs {result.cost:,}{rolls}."
        elif result.best_cost is not None:
            words += f" The best route found costs {result.best_cost:,}{rolls}; it isn't proved."
        return words
    return ""


def verdict(result: Result) -> str:
    """Why the puzzle isn't solved; empty if it is."""
    if result.status is Status.SOLVED:
        return ""
    reason = f": {printable(result.reason)}" if result.reason else ""
    return result.status.capitalize() + reason


def rolling_rules(puzzle: RollingPuzzle) -> list[str]:
    """A sentence for each rule in play."""
    rules = puzzle.rules
    start = "the start included" if rules.charge_start else "but the start is free"
    if rules.charge == "rolls":
        sentences = ["Each roll costs 1."]
    else:
        sentences = [f"Each cell charges the {rules.charge} face, {start}."]
    if any(max(row) >= 0 for row in puzzle.board.rows):
        sentences.append(LABELS[rules.numbers])
    if puzzle.via:
        sentences.append("The cells marked V are visited in order.")
    if rules.never_top:
        sentences.append(f"Never on top: {', '.join(map(str, sorted(rules.never_top)))}.")
    if rules.goal_shows:
        shows = " and ".join(f"the {side} shows {face}" for side, face in rules.goal_shows)
        sentences.append(f"At the goal {shows}.")
    if rules.must_move:
        sentences.append("The die must roll at least once.")
    return sentences
