"""Partition trees, and the scores of their levels."""
