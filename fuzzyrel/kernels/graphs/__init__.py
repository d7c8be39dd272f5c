"""Spanning trees, strongest paths and closures."""
