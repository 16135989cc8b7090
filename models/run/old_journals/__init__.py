"""All that lets a journal from an earlier release be resumed. Nothing here serves a new run.

Journals of versions 1 and 2 named their run by other terms, and their records have no checksum.
Such a journal keeps its first line, and each record that still holds is appended again as it would
be written today. Release 0.2.0 wrote version 3, but didn't note which files a model had read.
"""
