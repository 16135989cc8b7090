from pathlib import Path

import pytest

from support.batches import COUNT, table
from support.cases import rows


@pytest.fixture
def unbroken(cli):
    """A batch of a few seconds in chains.csv, and its rows."""
    known = rows("snake/4x4x4.csv")[:7] * 4
    lines = [f"{number},{row['chain']}" for number, row in enumerate(known)]
    Path("chains.csv").write_text("\n".join(["name,chain", *lines]))
    assert cli(*COUNT[:-1], "unbroken.csv").status == 0
    assert [row["count"] for row in table("unbroken.csv")] == [row["foldings"] for row in known]
    return table("unbroken.csv")
