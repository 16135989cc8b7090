"""A rolling cube's text, tables, page and picture."""
