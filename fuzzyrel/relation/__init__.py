"""Fuzzy relations and fuzzy sets: labels, operators, properties and display."""

from fuzzyrel.relation.connectives import on_labelled
from fuzzyrel.relation.fuzzy_relation import FuzzyRelation
from fuzzyrel.relation.fuzzy_set import FuzzySet
from fuzzyrel.relation.properties import PROPERTIES
from fuzzyrel.relation.verdict import Verdict
from fuzzyrel.tnorms import TNorm

TNorm.on_labelled = on_labelled

__all__ = ["PROPERTIES", "FuzzyRelation", "FuzzySet", "Verdict"]
