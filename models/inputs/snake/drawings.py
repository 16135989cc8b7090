"""A chain drawn flat, in any mark or in lines."""

from collections import Counter
from collections.abc import Iterator, Sequence

from cubeworks.models.errors import InputError
from cubeworks.models.inputs.snake.notations import Reading
from cubeworks.models.snake.puzzle import STRAIGHT, TURN

ACROSS, DOWN = "-─━═", "|│┃║"
CORNERS = "+┌┐└┘┏┓┗┛╔╗╚╝╭╮╰╯"
GROUNDS = ".0_·□"
"""What may fill the space round a drawing."""

Spot = tuple[int, int]
Marks = dict[Spot, str]


def joints_along(path: Sequence[Sequence[int]], loop: bool) -> str:
    """The joints of the chain whose cubelets lie at these places."""
    path = [path[-1], *path, path[0]] if loop else path
    return "".join(
        STRAIGHT if all(p + r == 2 * q for p, q, r in zip(a, b, c, strict=True)) else TURN
        for a, b, c in zip(path, path[1:], path[2:], strict=False)
    )


def drawn_chains(text: str, loop: bool) -> list[Reading]:
    """The chains that the text may show, from the end nearer its top. None if it is no drawing."""
    lines = [line.rstrip() for line in text.expandtabs(4).split("\n") if line.strip()]
    if len(lines) < 3 or "," in text:
        return []
    for marks in _grids(lines):
        path = _trace(marks)
        # A list in a column has a corner at each end, where a bracket or a second entry stands.
        mixed = len(set(marks.values()) - set(ACROSS + DOWN + CORNERS)) > 1
        if path and joints_along(path, False).count(TURN) > 1 + mixed:
            if loop != (path[0] in _beside(marks, path[-1])):
                wrong = "has two ends, so it is no loop" if loop else "is closed; say it is a loop"
                raise InputError(f"the drawing {wrong}")
            return list(_chains(path, marks, loop))
    if _meant_as_drawing(lines):
        raise InputError(
            "this looks like a drawing, but it is not one line of cubelets: it has a gap or a "
            "branch, or touches itself. Draw the chain as a staircase"
        )
    return []


def drawn_in_two_lines(text: str, loop: bool) -> list[Reading]:
    """The chain that two lines of one mark may show, though they may as well be a wrapped list."""
    lines = [line.rstrip() for line in text.expandtabs(4).split("\n") if line.strip()]
    if loop or len(lines) != 2 or len(set("".join(text.split()))) > 1:
        return []
    paths = filter(None, map(_trace, _grids(lines)))
    return [Reading(joints_along(path, loop), "drawing-of-cubelets") for path in paths][:1]


def _grids(lines: list[str]) -> Iterator[Marks]:
    """The marks by row and column. A cubelet may be several characters wide, like `[]` or `X `."""
    counts = Counter("".join(lines).replace(" ", ""))
    grounds = [" ", *(f" {mark}" for mark in GROUNDS if 2 * counts[mark] >= counts.total())]
    for ground in grounds:
        found = {
            (row, column): mark
            for row, line in enumerate(lines)
            for column, mark in enumerate(line)
            if mark not in ground
        }
        if ground != " " and len(found) < 8:
            continue  # so few of a wrapped list's symbols may line up by chance
        left = min((column for _, column in found), default=0)
        for pitch in range(1, 5):
            cells = {(row, (column - left) // pitch): mark for (row, column), mark in found.items()}
            offsets = {(column - left) % pitch for _, column in found}
            if len(cells) * len(offsets) == len(found):  # all are equally wide
                yield cells


def _beside(marks: Marks, spot: Spot) -> list[Spot]:
    """A dash joins only what is left and right of it, and a bar what is above and below."""
    row, column = spot
    ways = (((0, 1), DOWN), ((0, -1), DOWN), ((1, 0), ACROSS), ((-1, 0), ACROSS))
    return [
        other
        for (down, across), barred in ways
        if (other := (row + down, column + across)) in marks
        and marks[spot] not in barred
        and marks[other] not in barred
    ]


def _trace(marks: Marks) -> list[Spot]:
    """The marks in order, if they are one line that never branches."""
    beside = {spot: _beside(marks, spot) for spot in marks}
    if not marks or max(map(len, beside.values())) > 2:
        return []
    path = [min(marks, key=lambda spot: (len(beside[spot]), spot))]
    while ahead := [spot for spot in beside[path[-1]] if spot not in (path[0], *path[-2:])]:
        path.append(ahead[0])
    return path if len(path) == len(marks) else []


def _chains(path: list[Spot], marks: Marks, loop: bool) -> Iterator[Reading]:
    """Dashes and bars may be cubelets, or just the cord between them, as in `o-o-o`."""
    joints = joints_along(path, loop)
    inner = [marks[spot] for spot in (path if loop else path[1:-1])]
    corded = "".join(j for j, mark in zip(joints, inner, strict=True) if mark not in ACROSS + DOWN)
    if corded == joints or set(inner) <= set(ACROSS + DOWN + CORNERS):
        yield Reading(joints, "drawing-of-cubelets")
    if corded != joints and not {marks[path[0]], marks[path[-1]]} & set(ACROSS + DOWN):
        yield Reading(corded, "drawing-with-cord")


def _meant_as_drawing(lines: list[str]) -> bool:
    marks = set("".join(lines)) - set(" " + ACROSS + DOWN + CORNERS)
    lined = any(bar in line for line in lines for bar in DOWN)
    indents = {len(line) - len(line.lstrip()) for line in lines}
    if lined and len(indents) > 2:
        return len(marks) < 2
    # One symbol could also be a chain of nothing but turns, wrapped over lines of equal length.
    alone = len(set("".join(lines)) - set(" []")) == 1 and not marks & set("Tt012")
    return alone and len(set(lines[:-1])) > 2
