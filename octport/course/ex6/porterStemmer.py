lazy from nltk.stem.porter import PorterStemmer  # from the extra "course"


def porterStemmer(word: str) -> str:
    """The stem of a lower-case English word: "hoping" and "hopes" give "hope"."""
    # The course's vocabulary was made with the version that Porter himself distributes.
    return PorterStemmer(PorterStemmer.MARTIN_EXTENSIONS).stem(word, to_lowercase=False)
