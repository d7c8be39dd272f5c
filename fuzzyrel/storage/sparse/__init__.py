"""Only the positive degrees, as compressed sparse rows."""
