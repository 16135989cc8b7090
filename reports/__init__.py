"""Results in; text, tables, pictures and pages out."""
