"""A result's drawings as JSON, and back.

Each mark stands once, in the list `marks`, and is known elsewhere by its index there. Along a
route, a drawing's `cells` has only those whose mark has changed, with null for a mark that is gone.
"""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from cubeworks.models.drawing import Drawing, Drawings, Mark, Piece


def drawings_to_json(drawings: Drawings) -> dict[str, Any]:
    indices: dict[Mark, int] = {}

    def index_of(mark: Mark | None) -> int | None:
        return None if mark is None else indices.setdefault(mark, len(indices))

    def piece_to_json(piece: Piece) -> dict[str, Any]:
        faces = {side: index_of(mark) for side, mark in piece.faces.items()}
        return {"cell": list(piece.cell), "size": list(piece.size), "faces": faces}

    def drawing_to_json(before: Drawing, drawing: Drawing) -> dict[str, Any]:
        changes = changed_cells(before, drawing).items()
        parts = {
            "cells": [[list(cell), index_of(mark)] for cell, mark in changes],
            "cubelets": list(map(index_of, drawing.cubelets)),
            "pairs": list(map(list, drawing.pairs)),
            "pieces": list(map(piece_to_json, drawing.pieces)),
            "caption": drawing.caption,
        }
        return {name: part for name, part in parts.items() if part}

    answers = [list(map(drawing_to_json, (Drawing(), *series), series)) for series in drawings]
    return {"marks": list(map(asdict, indices)), "answers": answers}


def changed_cells(before: Drawing, after: Drawing) -> dict[Any, Mark | None]:
    cells = sorted({*before.cells, *after.cells})
    return {c: after.cells.get(c) for c in cells if before.cells.get(c) != after.cells.get(c)}


def drawings_from_json(record: Mapping[str, Any]) -> Drawings:
    """Raises `ValueError` or `TypeError` if it isn't what `drawings_to_json` gives."""
    try:
        marks = {index: Mark(**fields) for index, fields in enumerate(record["marks"])}
        return tuple(_series_from_json(series, marks) for series in record["answers"])
    except (KeyError, AttributeError) as error:
        raise ValueError(f"its drawings are damaged, at {error}") from None


def _series_from_json(series: list[dict[str, Any]], marks: dict[int, Mark]) -> tuple[Drawing, ...]:
    drawings = []
    cells: dict[tuple[int, ...], Mark] = {}
    for parts in series:
        for cell, index in parts.get("cells", ()):
            if index is None:
                del cells[tuple(cell)]
            else:
                cells[tuple(cell)] = marks[index]
        drawing = Drawing(
            cells=cells,
            cubelets=[None if k is None else marks[k] for k in parts.get("cubelets", ())],
            pairs=parts.get("pairs", ()),
            pieces=[_piece_from_json(piece, marks) for piece in parts.get("pieces", ())],
            caption=parts.get("caption", ""),
        )
        drawings.append(drawing)
    return tuple(drawings)


def _piece_from_json(fields: dict[str, Any], marks: dict[int, Mark]) -> Piece:
    faces = {side: marks[index] for side, index in fields["faces"].items()}
    return Piece(fields["cell"], fields["size"], faces)
