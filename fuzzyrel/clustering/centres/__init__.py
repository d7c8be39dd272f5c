"""Classes around centres: k-means and fuzzy c-means."""
