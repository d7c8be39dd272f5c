"""The input of a command."""
