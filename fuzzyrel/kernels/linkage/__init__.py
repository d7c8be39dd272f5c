"""The merges of hierarchical clustering."""
