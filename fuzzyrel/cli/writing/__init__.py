"""The text, JSON and files that a command gives.

`report` defines what a command returns and prints it, and `outputs` writes its files. `text` and
`classes` hold the pieces of text that several commands share.
"""
