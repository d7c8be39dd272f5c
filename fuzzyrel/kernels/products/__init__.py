"""Products of dense and of sparse matrices under any connective."""
