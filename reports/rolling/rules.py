"""The rules of a rolling cube, in words."""

from cubeworks.models.rolling.puzzle import RollingPuzzle

LABELS = {
    "top-before": "The die may enter a numbered cell only with that number on top before the roll.",
    "top-after": "The die may enter a numbered cell only with that number on top after the roll.",
    "bottom-after": "The die may enter a numbered cell only by landing on that number.",
    "weight": "A cell's number multiplies what is charged there.",
}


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
    if rules.tour and puzzle.start == puzzle.goal:
        sentences.append("The die stands on every open cell once, and rolls back to the start.")
    elif rules.tour:
        sentences.append("The die stands on every open cell just once.")
    if rules.any_start:
        sentences.append("The die may start any way round.")
    if puzzle.via:
        sentences.append("The cells marked V are visited in order.")
    if rules.never_top:
        sentences.append(f"Never on top: {', '.join(map(str, sorted(rules.never_top)))}.")
    if rules.goal_shows:
        shows = " and ".join(f"the {side} shows {face}" for side, face in rules.goal_shows)
        sentences.append(f"At the goal {shows}.")
    if rules.must_move:
        sentences.append("The die must roll at least once.")
    if "moves" in puzzle.features:
        sentences.append(f"The die may roll only {' or '.join(sorted(rules.moves))}.")
    return sentences
