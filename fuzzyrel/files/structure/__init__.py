"""What the rows and columns of a grid are for."""
