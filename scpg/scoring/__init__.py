"""Score systems' paraphrases, compare them, and write the comparison down."""
