"""The sketch: statements as text that a linguist can read, edit and run."""
