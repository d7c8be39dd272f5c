"""The largest table that is read."""

MAX_CELLS = 50_000_000
MAX_BYTES = 100 * MAX_CELLS


def check_cells(height: int, width: int) -> None:
    if height * width > MAX_CELLS:
        raise ValueError(
            f"the table spans {height:,} rows by {width:,} columns, and the limit is "
            f"{MAX_CELLS:,} cells; delete any stray cells, or pass the data as an array"
        )


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(f"the table takes {size:,} bytes, and the limit is {MAX_BYTES:,}")
