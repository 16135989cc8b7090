"""CP-SAT's parameters by name: from a model, from the command line, and as a result gives them."""

import re
from collections.abc import Mapping
from typing import Any

from ortools.sat.python import cp_model

from cubeworks.models.errors import InputError, did_you_mean
from cubeworks.models.options import as_typed

FOR_A_COUNT = {
    "enumerate_all_solutions": True,
    "keep_all_feasible_solutions_in_presolve": True,
    "num_workers": 1,  # with more, enumeration drops solutions and still reports OPTIMAL
    "num_search_workers": 0,
    "check_drat_proof": False,  # it would abort the process
    "use_probing_search": False,  # it would give the same solutions for ever
}
MOST_WORKERS = 10_000

_BLANK = cp_model.CpSolver().parameters
_NAMES = [
    name for name in dir(_BLANK) if not name.startswith("_") and not callable(getattr(_BLANK, name))
]


def typed(given: Mapping[str, object]) -> dict[str, Any]:
    """Each value as CP-SAT wants it, whether it was given so or as text."""
    return {name: _value(name, as_typed(value)) for name, value in given.items()}


def _value(name: str, text: str) -> Any:
    if name not in _NAMES:
        advice = did_you_mean(name[:80], _NAMES)
        advice = advice if advice.startswith("did") else "its sat_parameters.proto lists them"
        raise InputError(f"CP-SAT has no parameter {name[:80]!r}; {advice}")
    kind = type(getattr(_BLANK, name))
    words = _words_for(name, kind)
    by_word_or_number = words | {str(int(value)): value for value in words.values()}
    try:
        if hasattr(kind, "extend"):
            parts = [part.strip() for part in text.split(",") if part.strip()]
            value = [int(by_word_or_number[part.upper()]) for part in parts] if words else parts
        else:
            value = by_word_or_number[text.upper()] if words else kind(text)
        assign(cp_model.CpSolver(), {name: value})
    except (KeyError, TypeError, ValueError):
        numbers = {int: "a whole number", float: "a number"}
        wanted = " or ".join(words) or numbers.get(kind, "other values")
        raise InputError(f"the parameter {name} takes {wanted}, not {text[:80]!r}") from None
    return value


def _words_for(name: str, kind: type) -> dict[str, Any]:
    """The words that a parameter takes, with their values, if it takes words."""
    if kind is bool:
        return {"TRUE": True, "FALSE": False}
    if name == "restart_algorithms":  # a list of an enum's members shows only as a list of numbers
        from ortools.sat import sat_parameters_pb2

        return dict(sat_parameters_pb2.SatParameters.RestartAlgorithm.items())
    return dict(getattr(kind, "__members__", {}))


def assign(solver: cp_model.CpSolver, values: Mapping[str, Any]) -> None:
    for name, value in values.items():
        if isinstance(value, list):
            getattr(solver.parameters, name).extend(value)
        else:
            setattr(solver.parameters, name, value)


def assigned(solver: cp_model.CpSolver) -> dict[str, Any]:
    """Those that have been set, fit for JSON."""
    names = re.findall(r"(?m)^(\w+):", str(solver.parameters))
    values = {name: getattr(solver.parameters, name) for name in names}
    return {name: _plain(name, value) for name, value in values.items()}


def _plain(name: str, value: Any) -> Any:
    if not hasattr(value, "extend"):
        return getattr(value, "name", value)
    words = {int(member): word for word, member in _words_for(name, type(value)).items()}
    return [words.get(part, str(part)) for part in value]


def refuse_for_a_count(values: Mapping[str, Any]) -> None:
    for name, needed in FOR_A_COUNT.items():
        if values.get(name, needed) != needed:
            raise InputError(
                f"with {name}={values[name]}, CP-SAT would miss solutions in a count, or never end"
            )
