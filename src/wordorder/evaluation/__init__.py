"""Measuring grammars on held-out sentences, and the experiments of Korthals 2003, chapter 6."""
