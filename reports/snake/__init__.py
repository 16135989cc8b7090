"""A snake's text, tables, page and picture."""
