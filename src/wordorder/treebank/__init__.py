"""Treebanks: one table of words, and a reader for each file format."""
