"""The properties of relations, and how they are checked.

`definitions` has one entry for each property, which is all that a new one needs. An entry is
written with the terms of `sides`, such as ``T(Rxy, Ryz)``, and `inequalities` finds where one side
exceeds another most. `checker` runs the inequalities of a property on one relation and gives a
`Verdict`, and `report` collects the verdicts on all properties in a table.
"""
