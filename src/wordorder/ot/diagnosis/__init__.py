"""Why a grammar does what it does, and why none fits where none does."""
