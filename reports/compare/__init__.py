"""The tables, charts and pages of comparisons."""
