import re
from pathlib import Path

import numpy as np

from octport.course.arguments import Vector
from octport.course.ex6.porterStemmer import porterStemmer


def processEmail(email_contents: str) -> Vector:
    """The place in the vocabulary, counted from 1, of each known word of an email.

    vocab.txt, in the current folder, has a number and a stem on each line.
    """
    vocabulary = Path("vocab.txt").read_text(encoding="utf-8").split()[1::2]
    places = {stem: place for place, stem in enumerate(vocabulary, start=1)}

    # That there is a number, link, address or price says more than which one it is.
    email = email_contents.lower()
    for pattern, replacement in [
        (r"<[^<>]+>", " "),
        (r"[0-9]+", "number"),
        (r"https?://\S*", "httpaddr"),
        (r"\S+@\S+", "emailaddr"),
        (r"\$+", "dollar"),
    ]:
        email = re.sub(pattern, replacement, email, flags=re.ASCII)
    words = re.findall(r"""[^][ @$/#.:&*+=?!(){},'"><_;%\r\n-]+""", email)
    stems = [porterStemmer(re.sub("[^a-z]", "", word)) for word in words]
    return np.array([places[stem] for stem in stems if stem in places], dtype=int)
