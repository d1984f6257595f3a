"""The largest source that is accepted. Each limit is far above real coursework."""

MAX_SOURCE_SIZE = 4_000_000  # characters in one file
MAX_TOKENS = 1_000_000  # names, numbers, operators, comments and lines in one file
MAX_NESTING = 50  # brackets within brackets, or blocks within blocks
MAX_DEPTH = 200  # levels of one expression's tree; a chain of n operators has n
MAX_VARIABLES = 1_000  # in one script or function
MAX_ERRORS = 20  # reported for one file
