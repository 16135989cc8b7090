"""Many tasks, on workers if asked, with a journal from which they can be resumed."""
