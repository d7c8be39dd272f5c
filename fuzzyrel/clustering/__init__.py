"""Clustering: samples, similarities, partition trees, their scores, and classes around centres.

This package imports none of its modules, so that a program loads only those it uses.
"""
