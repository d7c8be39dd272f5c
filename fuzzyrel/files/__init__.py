"""Reading tables and relations from files as people save them, and writing results."""

from fuzzyrel.files.atomic import atomic_write
from fuzzyrel.files.relations import read_relation
from fuzzyrel.files.tables import read_table
from fuzzyrel.files.writing import write_table

__all__ = ["atomic_write", "read_relation", "read_table", "write_table"]
