"""Questions about the order in a corpus: the user's own hypothesis, and where two corpora or grammars differ."""
