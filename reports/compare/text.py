"""A comparison in words. The terminal and the page share them."""

import json
from collections.abc import Iterable, Mapping, Sequence

import pandas as pd

from cubeworks.models.run.compare.contest import Contest
from cubeworks.models.run.compare.judging import Row
from cubeworks.reports.captions import counted, printable, wrapped
from cubeworks.reports.compare.cells import number, run_cells, summary_cells, time_cells, titles
from cubeworks.reports.compare.summary import costs_matter, on_equal_terms, scored, summary_table

IN_FULL = 4
"""Past this many puzzles, each gets a line of times and not a table."""
NAMED = 8
"""The most puzzles that a sentence names."""
FASTEST = "* marks the fastest right answer."
PAR2 = (
    "PAR2 is a method's mean time in seconds over the puzzles that it was given, with an "
    "undecided or wrong run counted as twice the limit. Each seed counts as a puzzle. "
    "A model of your own counts as wrong where its answer differs from the puzzle's. "
    "The virtual best takes the best method for each puzzle."
)
COST_RANK = (
    "Cheapest counts the puzzles on which no method found a cheaper answer, proved or not. "
    "Cost rank is a method's mean place by cost, where 1 is the cheapest."
)
BLANKS = {
    "answer": "a run decided nothing",
    "cost": "a run found no answer",
    "count": "a run finished no count",
    "placements": "a method doesn't count them",
    "bound": "a run finished, or proved no bound",
    "objective": "a method has none, or found no answer",
    "agrees": "a run claims no proof, or has nothing to be held against",
    "model": "a method built no model",
    "peak MB": "a run failed, or its process was ended",
    "effort": "a method counted none",
}
"""When a cell of each column is blank."""
PER_CELL = (
    "per-cell goes wrong because it keeps one cost for each cell, and forgets how the die stands "
    "there. It adds to a cost reached in one orientation the faces of another, which can come out "
    "too low. And it drops a dearer arrival that stands better for what follows, which can come "
    "out too high."
)

Absences = Mapping[str, Sequence[str]]
"""For each kind of puzzle, sentences on the methods that weren't run on all of them."""


def comparison_text(table: pd.DataFrame, absent: Absences | None = None) -> str:
    runs, blocks, remarks = scored(table), [], []
    families = [rows for _, rows in runs.groupby("kind", sort=False)]
    if runs["puzzle"].nunique() > 1:
        for family in families:
            said = [*conclusions(family), *(absent or {}).get(family["kind"].iloc[0], ())]
            blocks.append(_block(heading(family), summary_cells(family).cells, said))
        blocks.append("\n".join(wrapped(summary_key(runs))))
    else:
        remarks += [sentence for said in (absent or {}).values() for sentence in said]
    if runs["puzzle"].nunique() > IN_FULL:
        for family in families:
            title = f"Seconds for the {heading(family)}"
            blocks.append(_block(title, time_cells(family).cells, faults(family)))
    else:
        named, tables = titles(runs), []
        for puzzle, rows in runs.groupby("puzzle"):
            tables.append(run_cells(rows).cells)
            blocks.append(_block(named[puzzle], tables[-1], findings(rows)))
        remarks += why_blank(tables)
    remarks += how_each_ran(runs)
    if runs["fastest"].any():
        remarks.append(FASTEST)
    return "\n\n".join([*blocks, "\n".join(line for words in remarks for line in wrapped(words))])


def _block(title: str, cells: pd.DataFrame, remarks: list[str]) -> str:
    lines = (line for remark in remarks for line in wrapped(remark, "  "))
    return "\n".join([title, cells.to_string(index=False), *lines])


def heading(family: pd.DataFrame) -> str:
    puzzles, seeds = family["puzzle"].nunique(), family["seed"].nunique()
    noun = f"{family['kind'].iloc[0]} cube"
    if seeds > 1 and puzzles % seeds == 0:
        return f"{counted(puzzles // seeds, noun)} with {seeds} seeds"
    return counted(puzzles, noun)


def summary_key(runs: pd.DataFrame) -> str:
    """What the columns of the summary mean."""
    return f"{PAR2} {COST_RANK}" if costs_matter(runs) else PAR2


def best_methods(family: pd.DataFrame) -> list[str]:
    """The best method over the puzzles that its rivals took too, and any that tie with it."""
    equal = on_equal_terms(family)
    if not (equal["right"] | equal["cheapest"]).any():
        return []
    methods = summary_table(equal)[:-1].fillna({"cost_rank": 1})
    measures = methods[["cost_rank", "par2", "decided"]]
    return list(methods["method"][(measures == measures.iloc[0]).all(axis="columns")])


def conclusions(family: pd.DataFrame) -> list[str]:
    """Which method is best, or why none is named."""
    unranked = [
        printable(f"Not ranked on {_names(rows)}: {_listed(rows['method'])}, as {why}.")
        for why, rows in family.groupby("unranked", sort=False)
    ]
    if best := best_methods(family):
        return [printable(_the_best(family, best)), *unranked]
    if not family["ranked"].any():
        return ["No method is named the best.", *unranked]
    if not (family["right"] | family["cheapest"]).any():
        return ["No method decided any puzzle.", *unranked]
    no_best = "The methods share no puzzle that any of them decided, so none is named the best."
    return [no_best, *unranked]


def _the_best(family: pd.DataFrame, best: list[str]) -> str:
    equal = on_equal_terms(family)
    summary = summary_table(equal)[:-1]
    first = summary.iloc[0]
    which = "which each" if len(best) > 1 else "which"
    cheaper = costs_matter(equal) and (summary["cost_rank"][1:] > first["cost_rank"]).all()
    if first["decided"] and first["par2"] == summary["par2"].min() and not cheaper:
        who = f"Best by PAR2: {_listed(best)}, {which}" if len(summary) > 1 else best[0]
        said = f"{who} decided {first['decided']:,} of {first['puzzles']:,}."
    else:
        who = f"Best by cost: {_listed(best)}, {which}" if len(summary) > 1 else best[0]
        said = (
            f"{who} found the cheapest answer to {first['cheapest']:,} of {first['puzzles']:,}, "
            f"and decided {first['decided']:,}."
        )
    if len(equal) == len(family):
        return said
    if equal["method"].nunique() == family["method"].nunique():
        scope = "the puzzles that all the methods share"
    else:
        scope = f"the puzzles that were run by {_listed(equal['method'])}"
    return f"{said} That is over {scope} ({_names(equal)}), where its PAR2 is {first['par2']:.4f}."


def absences(groups: Sequence[Sequence[Row]], contest: Contest) -> Absences:
    """Why a method that was run on some puzzles wasn't run on others of their kind, and why one
    that was named wasn't run at all."""
    took_part = {(row.result.kind, row.method.name) for rows in groups for row in rows}
    unused = {one.name for one in contest.named} - {method for _, method in took_part}
    left_out: dict[tuple[str, str, str], list[str]] = {}
    for rows in groups:
        puzzle = rows[0].result.puzzle
        assert puzzle
        for method, why in contest.left_out(puzzle).items():
            if (puzzle.kind, method) in took_part or method in unused:
                left_out.setdefault((puzzle.kind, method, why), []).append(puzzle.name)
    said: dict[str, list[str]] = {}
    for (kind, method, why), names in left_out.items():
        sentence = f"{method} was not run on {_listed(names, NAMED)}: {why}."
        said.setdefault(kind, []).append(printable(sentence))
    return said


def why_blank(tables: Sequence[pd.DataFrame]) -> list[str]:
    """A sentence for the columns in which these tables of runs have blank cells."""
    reasons = [
        f"{name}, where {when}"
        for name, when in BLANKS.items()
        if any(name in table and (table[name] == "").any() for table in tables)
    ]
    return [f"Left blank: {'; '.join(reasons)}."] if reasons else []


def findings(rows: pd.DataFrame) -> list[str]:
    """What there is to say of one puzzle's runs."""
    said = []
    for _, rivals in rows.groupby("instance"):
        if costs_matter(rivals):
            said.append(_the_cheapest(rivals[rivals["cheapest"]]))
    for why, unranked in rows.groupby("unranked", sort=False):
        said.append(f"Not ranked: {_listed(unranked['method'])}, as {why}.")
    if not rows["ranked"].any():
        said.append("No method is named the best.")
    return [*map(printable, said), *notes(rows)]


def _the_cheapest(cheapest: pd.DataFrame) -> str:
    said = f"The cheapest answer costs {number(cheapest['cost'].iloc[0])}."
    proved = cheapest["status"] == "solved"
    if not proved.any():
        return f"{said} It was found by {_listed(cheapest['method'])}, and isn't proved the best."
    said += f" It is the best according to {_listed(cheapest['method'][proved])}"
    if proved.all():
        return f"{said}."
    return f"{said}, and was also found by {_listed(cheapest['method'][~proved])}."


def notes(rows: pd.DataFrame) -> list[str]:
    noted = rows[rows["note"].notna()]
    return [printable(f"{m}: {note}") for m, note in noted[["method", "note"]].to_numpy()]


def faults(family: pd.DataFrame) -> list[str]:
    """The notes on what went wrong, each with its puzzle."""
    named = titles(family)
    bad = family[family["wrong"] | family["status"].isin(["error", "invalid"])]
    return [f"{named[n]}, {note}" for n, rows in bad.groupby("puzzle") for note in notes(rows)]


def how_each_ran(runs: pd.DataFrame) -> list[str]:
    """What each CP-SAT model was run with, which methods have their own rules, and assumptions."""
    said = [
        _what_was_applied(str(method), rows["applied"])
        for method, rows in runs[runs["applied"].notna()].groupby("method", sort=False)
    ]
    for _, rows in runs.groupby("checker", sort=False):
        if rows["method"].nunique() > 1:
            said.append(
                f"{_listed(rows['method'])} share rules of their own, "
                "and are held only against each other."
            )
        else:
            said.append(
                f"{rows['method'].iloc[0]} has rules of its own. It is held only against a file "
                "that imports its check_answer and cost_of."
            )
    for assumed, rows in runs.groupby("assumed", sort=False):
        said.append(f"Assumed by {_listed(rows['method'])} on {_names(rows)}: {assumed}")
    return list(map(printable, said))


def _what_was_applied(method: str, applied: Iterable[str]) -> str:
    used = [json.loads(text) for text in applied]
    groups = " or ".join(map(str, sorted({one["symmetries"] for one in used})))
    names = ", ".join(used[0]["strengthenings"])
    strengthenings = f"the strengthenings {names}" if names else "no strengthenings"
    parameters = counted(len(used[0]["parameters"]), "CP-SAT parameter")
    symmetries = "no" if groups == "1" else groups
    return (
        f"{method} ran with {strengthenings}, {parameters} set, and {symmetries} symmetries broken."
    )


def _names(runs: pd.DataFrame) -> str:
    return _listed(runs["name"], NAMED)


def _listed(names: Iterable[str], most: int | None = None) -> str:
    """Each name once, as in "a, b and c"."""
    shown = list(map(str, dict.fromkeys(names)))
    if most and len(shown) > most:
        shown[most:] = [f"{len(shown) - most:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))
