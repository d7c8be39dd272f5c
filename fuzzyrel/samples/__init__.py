"""Tables of samples, their scaling, and the similarities between their rows."""
