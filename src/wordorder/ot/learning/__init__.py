"""Gradual learning: the one algorithm, its schedule, and many runs of it."""
