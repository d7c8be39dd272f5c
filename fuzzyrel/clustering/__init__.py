"""Methods that split objects into classes.

Every method gives a `Partition` (`partition`), with sentences on what to doubt about it (`notes`).
`marks` reads a user's own classes into one.
`trees` builds nested partitions and chooses among them, and `dynamic` runs the classic method on
such a tree, from a table to its best classes. `centres` has k-means and fuzzy c-means.
`density` prepares a relation for `PartitionTree.stable`, and `agreement` compares two partitions.

This package imports none of its modules, so that a program loads only those it uses. Users import
the public names from `fuzzyrel`.
"""
