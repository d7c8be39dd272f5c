"""What a claim is, and how its code is read."""
