"""Differential testing: run a solver on a sweep of inputs, judge it, and shrink what it gets wrong."""
