"""The text, JSON and files that a command gives."""
