"""Labelled degrees, and the operations on them that relations and sets share."""
