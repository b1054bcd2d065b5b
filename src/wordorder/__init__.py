"""Learn the word-order grammar of any language from a treebank."""
