"""Tree edit distance."""
