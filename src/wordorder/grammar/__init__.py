"""A field grammar as plain immutable values. Nothing here imports a heavy library."""
