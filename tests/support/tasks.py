"""Work for test batches. It is here because worker processes must be able to import it."""

import os


def square_or_die(number, _monitor):
    if number is None:
        os._exit(9)
    return number**2
