"""Work for test batches. It is here because worker processes must be able to import it."""

import os


def square_or_die(number, _monitor):
    """Given a path, it adds a mark to that file and crashes."""
    if not isinstance(number, int):
        with number.open("a") as tries:
            tries.write("x")
        os._exit(9)
    return number**2


def square_or_wait(number, monitor):
    """Given nothing, it works until the run is over."""
    return monitor.interrupt.wait(60) if number is None else number**2
