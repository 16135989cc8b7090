"""Text in, validated puzzles out."""
