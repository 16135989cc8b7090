"""What every method hands back, whichever puzzle it is for."""

from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

Answer = TypeVar("Answer")

CHECKED_IN_A_COUNT = 1_000
"""A count by one of our searches checks this many of its answers. One by a model checks them all,
and every answer that is shown is checked."""


@dataclass(frozen=True, kw_only=True)
class Outcome(Generic[Answer]):
    """Unless it is `stopped`, it is a proof: that there is no answer, or that the first is a best
    one, and that the count is whole. A method that has nothing to show may raise `Stopped`."""

    answers: tuple[Answer, ...] = ()
    """Foldings or routes: the one to show, or all that were to be listed."""
    stopped: str | None = None
    """Why the method gave up."""
    proof: str | None = None
    """How it knows that there is no answer."""
    scope: str | None = None
    """The solutions of a model that its proof covers, as in "among ...", if that isn't all."""
    cost: Any = None
    """What it claims that the first route costs, with the start's charge."""
    count: int | None = None
    """Of the answers, or of those that it had reached when it stopped."""
    details: dict[str, Any] = field(default_factory=dict)
    """Whatever else it can tell, under the names of `Result`'s fields."""
    assumed: tuple[str, ...] = ()
    """What its proof takes for granted."""
