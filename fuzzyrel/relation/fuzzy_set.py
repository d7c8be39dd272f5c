"""The place from which `fuzzyrel.samples` imports `has_labelled_rows`."""

from fuzzyrel.relation.reading.sets import has_labelled_rows

__all__ = ["has_labelled_rows"]
