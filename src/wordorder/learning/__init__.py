"""Learning a field grammar from a treebank."""
