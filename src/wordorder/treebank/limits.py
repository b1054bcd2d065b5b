"""The sizes past which a treebank is refused. All lie well above what annotators and parsers produce."""

WORDS_PER_SENTENCE = 10_000
DEPENDENTS_PER_HEAD = 2_500
PHRASES_PER_SENTENCE = 50_000
BYTES_PER_LINE = 1 << 20
BYTES_PER_SENTENCE = 16 << 20
COLUMNS = 200
LINKED_FILES_DEEP = 20
EXPANSION = 1_000  # times the compressed size, once the content is larger than
EXPANSION_ALWAYS_ALLOWED = 64 << 20
