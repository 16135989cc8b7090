"""The line format of Timus problem 1016: two squares of a chessboard, then six faces."""

from cubeworks.models.errors import InputError

FACES = ("front", "back", "top", "right", "bottom", "left")


def timus_fields(line: str) -> dict[str, object]:
    words = line.split()
    if len(words) != 2 + len(FACES):
        raise InputError(
            f"a judge line has two squares and six faces ({', '.join(FACES)}), as in "
            f"'e2 e3 0 8 1 2 1 1', but this has {len(words)} words"
        )
    return {
        "kind": "rolling",
        "start": words[0],
        "goal": words[1],
        "die": dict(zip(FACES, words[2:], strict=True)),
        "board": {"width": 8, "height": 8},
    }
