"""Fuzzy relations and fuzzy sets: labels, operators, properties and display."""

from fuzzyrel.connectives import TNorm
from fuzzyrel.relation.connectives import on_labelled
from fuzzyrel.relation.fuzzy_relation import FuzzyRelation
from fuzzyrel.relation.fuzzy_set import FuzzySet, is_set
from fuzzyrel.relation.inputs import MatrixLike, Number, PlainSet, SetLike
from fuzzyrel.relation.labels import Label
from fuzzyrel.relation.properties.definitions import PROPERTIES
from fuzzyrel.relation.properties.verdict import Verdict

TNorm.on_labelled = on_labelled

__all__ = [
    "PROPERTIES",
    "FuzzyRelation",
    "FuzzySet",
    "Label",
    "MatrixLike",
    "Number",
    "PlainSet",
    "SetLike",
    "Verdict",
    "is_set",
]
