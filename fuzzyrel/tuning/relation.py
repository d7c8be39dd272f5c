"""The switches and batch sizes of property checks and of lists of pairs."""

# An inequality with up to this many choices of objects is read at all of them in one step, without
# a product. Measured on "check transitivity of 8 to 48 objects".
DIRECT_CHOICES = 1 << 14

# An inequality that has no matrix form is read at about this many choices of objects at a time.
# Measured on "read an inequality without a matrix form".
CHOICES_AT_ONCE = 1 << 18

# A yes-or-no check first looks for a violation among this many objects, since most relations that
# fail do so there. Measured on "is_transitive, true and false".
FIRST_OBJECTS = 10

# The seconds per degree that decide whether the Ferrers check goes to its kernel.
# Measured on "check Ferrers on 24 to 150 objects".
FERRERS_SECONDS_PER_DEGREE = 1e-6

# `pairs` turns this many entries into Python objects at a time. Measured on "list pairs".
PAIRS_AT_ONCE = 1 << 16

# In lists of more pairs than this, integer labels are numbered by NumPy, and not through a dict.
# Measured on "from_pairs with integer labels".
INTEGER_LABELS_FROM = 1000

# Integer labels are numbered through a table if it needs fewer than this many slots for each end of
# a pair. Measured on "from_pairs with scattered integer labels".
TABLE_SLOTS_PER_END = 4
