"""Orders of placing the cubelets. Straight joints and ends prune, so they should come early."""

from typing import NamedTuple

from cubeworks.models.snake.puzzle import END, STRAIGHT, SnakePuzzle


class Plan(NamedTuple):
    """An anchor, then the cubelets on one side of it, then those on the other."""

    anchor: int = 0
    upwards: bool = True
    """Whether the cubelets with higher numbers come first."""

    def order(self, puzzle: SnakePuzzle) -> list[int]:
        size = len(puzzle.joints)
        up, down = list(range(self.anchor + 1, size)), list(range(self.anchor - 1, -1, -1))
        first, second = (up, down) if self.upwards else (down, up)
        return [self.anchor, *first, *(reversed(second) if puzzle.loop else second)]

    def first_leg(self, puzzle: SnakePuzzle) -> int:
        """The cubelets on the first side. A loop, or a chain taken from an end, has just one side,
        which counts as the second."""
        if puzzle.joints[self.anchor] == END or puzzle.loop:
            return 0
        return len(puzzle.joints) - 1 - self.anchor if self.upwards else self.anchor


def stiffest_first(puzzle: SnakePuzzle) -> list[Plan]:
    """The plans worth trying, the most promising first.

    A tree is widest before half of the chain is placed, so what comes later counts for nothing.
    """
    joints = puzzle.joints
    earliness = [min(1, 2 - 4 * depth / len(joints)) for depth in range(len(joints) // 2)]

    def stiffness(plan: Plan) -> float:
        placed = zip(plan.order(puzzle), earliness, strict=False)
        return sum(weight for cubelet, weight in placed if joints[cubelet] in (STRAIGHT, END))

    plans = [
        Plan(anchor, upwards)
        for anchor, joint in enumerate(joints)
        for upwards in ((anchor == 0,) if joint == END else (True, False))
        if joint != STRAIGHT or anchor == 0
    ]
    return sorted(plans, key=stiffness, reverse=True)


def stiffest_order(puzzle: SnakePuzzle) -> list[int]:
    return stiffest_first(puzzle)[0].order(puzzle)
