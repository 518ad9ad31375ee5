"""Counting solutions: at once, or in units that a journal records and an executor shares out."""
