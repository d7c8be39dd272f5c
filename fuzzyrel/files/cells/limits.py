"""The limits on a table's size, which refuse a damaged or huge file before it fills the memory."""

from fuzzyrel.remedies import Advice, Message

MAX_CELLS = 50_000_000
MAX_BYTES = 100 * MAX_CELLS


def check_cells(height: int, width: int) -> None:
    """Refuse a rectangle of more than `MAX_CELLS` cells."""
    if height * width > MAX_CELLS:
        raise ValueError(
            Message(
                f"the table spans {height:,} rows by {width:,} columns, and the limit is "
                f"{MAX_CELLS:,} cells; delete any stray cells",
                Advice("as_array", ", or pass the data as an array"),
            )
        )


def check_bytes(size: int) -> None:
    """Refuse a file, or the unpacked contents of one, of more than `MAX_BYTES` bytes."""
    if size > MAX_BYTES:
        raise ValueError(f"the table takes {size:,} bytes, and the limit is {MAX_BYTES:,}")
