"""The properties of relations, and how they are checked."""
