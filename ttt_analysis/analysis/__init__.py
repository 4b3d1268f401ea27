"""Audits, grades and comparisons, returned as frozen dataclasses."""
