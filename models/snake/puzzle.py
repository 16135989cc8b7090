"""The snake cube puzzle.

cubelet  one of the small cubes on the cord. The code numbers them from 0, and users from 1.
joint    how the cord passes through a cubelet: straight, with a turn, or either (a slot).
         The two ends of an open chain have no joint.
segment  a straight run of cubelets. A turn belongs to the segments on both its sides.
folding  the cell of each cubelet, in chain order.
path     a folding given as indices into the shape's cells, which is how methods hand it over.
"""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, pairwise
from typing import Any, ClassVar

from cubeworks.models.data import Data, refuse_ignored
from cubeworks.models.errors import InputError
from cubeworks.models.snake.shape import Cell, Shape, lettered

STRAIGHT, TURN, SLOT, END = "S", "T", "?", "E"

Folding = tuple[Cell, ...]
Path = tuple[int, ...]


@dataclass(frozen=True)
class SnakePuzzle:
    kind: ClassVar[str] = "snake"
    missing: ClassVar[None] = None

    chain: str
    """A joint for each inner cubelet, or for every cubelet of a loop."""
    shape: Shape
    loop: bool = False
    pins: tuple[tuple[int, Cell], ...] = ()
    """Cubelets, counted from 0, with the cells that they must take."""
    name: str = "snake"
    source: str | None = None
    notation: str = "joints"
    typed: object = field(default=None, compare=False, repr=False)
    """The reader's record of the chain as its owner wrote it, in which a slip is looked for."""
    folded: tuple[Cell, ...] = ()
    """The moves already made from the first end, as the owner holds the toy."""
    file: str | None = field(default=None, compare=False, repr=False)
    """What it was read from."""
    data: Data = field(default_factory=Data, hash=False)
    spare: bool = False
    """Whether the chain may be shorter than its shape, and leave cells empty."""

    def __post_init__(self) -> None:
        if set(self.chain) - {STRAIGHT, TURN, SLOT}:
            raise InputError("joints are written S (straight), T (turn) or ? (either)")
        cubelets, cells = len(self.joints), len(self.shape)
        if self.spare and cubelets > cells:
            raise InputError(
                f"the chain has {cubelets} cubelets, but the {self.shape} has room for only {cells}"
            )
        if not self.spare and cubelets != cells:
            raise InputError(
                f"the chain has {cubelets} cubelets, but the {self.shape} needs {cells}"
            )
        if self.loop and len(self.joints) < 3:
            raise InputError("a loop needs at least three cubelets")
        if len(dict(self.pins)) < len(self.pins):
            raise InputError("pins: a cubelet is pinned twice")
        for cubelet, cell in self.pins:
            if not 0 <= cubelet < len(self.joints):
                raise InputError(
                    f"pins: there is no cubelet {cubelet + 1}; they run from 1 to {cubelets}"
                )
            if cell not in self.shape.index:
                raise InputError(f"pins: {cell} is outside the {self.shape}")

    @cached_property
    def joints(self) -> str:
        """A letter for every cubelet, with `END` at the ends of an open chain."""
        return self.chain if self.loop else END + self.chain + END

    @cached_property
    def links(self) -> tuple[tuple[int, int], ...]:
        """The pairs of cubelets that the cord joins."""
        cubelets = range(len(self.joints))
        return tuple(pairwise([*cubelets, 0] if self.loop else cubelets))

    @property
    def fills_shape(self) -> bool:
        """Whether the chain has a cubelet for every cell, so that none is left empty."""
        return len(self.joints) == len(self.shape)

    @cached_property
    def features(self) -> dict[str, str]:
        """The rules in play beyond an open chain in a box, with the words for each."""
        used = {
            ("loop", "a closed loop"): self.loop,
            ("slots", "slotted cubelets"): SLOT in self.chain,
            ("shape", "a shape other than a box"): not self.shape.is_box,
            ("spare", "spare cells"): not self.fills_shape,
            ("pins", "a folded part"): self.folded,  # a method gets it as pins
            ("pins", "pins"): self.pins,
        }
        return dict(feature for feature, present in used.items() if present)

    @cached_property
    def in_place(self) -> frozenset[int]:
        """The cubelets that are pinned, or folded already."""
        folded = range(len(self.folded) + 1 if self.folded else 0)
        return frozenset([*folded, *dict(self.pins)])

    @property
    def placed(self) -> int:
        """How many cubelets in a row, from the first, are in place."""
        return next(cubelet for cubelet in count() if cubelet not in self.in_place)

    def require_only_data(self, *keys: str) -> None:
        """For a model file: raises `InputError` if the puzzle has other keys of `data`."""
        refuse_ignored(self.data, keys)

    def to_dict(self, brief: bool = False) -> dict[str, Any]:
        """The fields of a file that states it, without its name. They are always brief."""
        shape = self.shape
        fields = {
            "chain": self.chain,
            "box": shape.is_box and list(shape.size),
            "shape": not shape.is_box and shape.layers(),
            "spare": self.spare,
            "loop": self.loop,
            "pins": {str(cubelet + 1): list(cell) for cubelet, cell in self.pins},
            "folded": lettered(self.folded),
            "data": dict(self.data),
        }
        return {key: value for key, value in fields.items() if value or key == "chain"}

    def _repr_png_(self) -> bytes:
        """A notebook shows the puzzle as a picture."""
        from cubeworks import _picture

        return _picture(self)

    def folding(self, path: Path) -> Folding:
        return tuple(map(self.shape.cells.__getitem__, path))
