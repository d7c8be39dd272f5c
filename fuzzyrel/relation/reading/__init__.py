"""Users' matrices, data frames and lists of pairs, checked and copied."""
