"""Every degree in one NumPy array."""
