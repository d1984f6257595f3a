"""Support vector machines. Grading these needs neither of the libraries in the extra "course"."""

from functools import cache
from itertools import product

import numpy as np
from numpy.random import Generator

from octport.course import ex6
from octport.grading.exercises import svm
from octport.grading.exercises.generators import (
    LARGE_VALUES,
    SMALL_VALUES,
    case_generator,
    draw_values,
)
from octport.grading.spec import Case, ExerciseSpec

_VOCABULARY_SIZE = 1899  # the course's getVocabList and emailFeatures hard-code it
_LONG_EMAIL = " ".join(["an anchor and an axe"] * 21 + ["for you"])
# Each email and its stems, on which the variants of Porter's algorithm agree.
_EMAIL_STEMS = {
    "Anyone hoping for <b>FREE</b> tickets? Visit http://example.com/offer now: just $20. "
    "Write to sales@example.com, or visit us.": (
        "anyon hope for free ticket visit httpaddr now just dollarnumb write to emailaddr or "
        "visit us"
    ),
    "The meetings and the zzyzx are in the 3 rooms": "the meet and the zzyzx ar in the number room",
    "Your questions are answered\nin your books!": "your question ar answer in your book",
    # Unknown words that are a prefix, a suffix or an extension of a known one.
    "Other tick, rite, answerphone: mother meets": "other tick rite answerphon mother meet",
    "Free, free, FREE!": "free free free",
    _LONG_EMAIL: _LONG_EMAIL.replace("axe", "ax"),
}
_UNKNOWN_STEMS = {"zzyzx", "us", "tick", "rite", "answerphon", "mother"}


@cache
def _build_vocabulary() -> list[str]:
    """The emails' known stems among made-up ones. The first and last entries occur in emails."""
    stems = {stem for text in _EMAIL_STEMS.values() for stem in text.split()} - _UNKNOWN_STEMS
    filler = [f"{a}{b}x{c}" for a, b, c in product("bcdfghjklmnpq", repeat=3)]
    return sorted([*stems, *filler[: _VOCABULARY_SIZE - len(stems)]])


def _format_vocabulary() -> str:
    return "".join(f"{index}\t{stem}\n" for index, stem in enumerate(_build_vocabulary(), start=1))


def _get_word_indices(email_contents: str) -> list[int]:
    vocabulary, stems = _build_vocabulary(), _EMAIL_STEMS[email_contents].split()
    return [vocabulary.index(stem) + 1 for stem in stems if stem in vocabulary]


@case_generator
def _make_email(random: Generator, email_contents: str) -> Case:
    return {"email_contents": email_contents}


@case_generator
def _make_point_pair(random: Generator, n: int, sigma: float, scale: float = 1) -> Case:
    x1, x2 = draw_values(random, 2, n, scale=scale)
    return {"x1": x1, "x2": x2, "sigma": sigma}


def _make_equal_points(random: Generator) -> Case:
    x = draw_values(random, 3)
    return {"x1": x, "x2": x.copy(), "sigma": 0.5}


@case_generator
def _make_word_indices(random: Generator, count: int, *extra_indices: int) -> Case:
    indices = random.integers(2, _VOCABULARY_SIZE, count)
    return {"word_indices": np.array([*indices, *indices[: count // 3], *extra_indices])}


SPECS = [
    ExerciseSpec(
        "ex6",
        ex6.gaussianKernel,
        ("sim",),
        [_make_point_pair(*size) for size in [(3, 1.5), (2, 0.8), (5, 3.0), (4, 2.0)]],
        {
            "equal points": _make_equal_points,
            "distant points, whose similarity is very small": (
                lambda random: (
                    {"x1": np.array([0.3, -0.4]), "x2": np.array([-0.5, 0.6])} | {"sigma": 0.1}
                )
            ),
            "many features": _make_point_pair(_VOCABULARY_SIZE, 30.0),
            SMALL_VALUES: _make_point_pair(3, 1e-3, 1e-3),
            LARGE_VALUES: _make_point_pair(3, 1e4, 1e4),
        },
        {
            "sigma is not squared": lambda x1, x2, sigma: ex6.gaussianKernel(x1, x2, sigma**0.5),
            "the 2 is missing from 2 sigma^2": lambda **case: ex6.gaussianKernel(**case) ** 2,
            "the distance is not squared": lambda x1, x2, sigma: np.exp(
                -np.linalg.norm(x1 - x2) / (2 * sigma**2)
            ),
            "sigma^2 multiplies where it should divide: a/2*b is not a/(2*b)": (
                lambda x1, x2, sigma: ex6.gaussianKernel(x1, x2, 1 / sigma)
            ),
        },
    ),
    ExerciseSpec(
        "ex6",
        ex6.dataset3Params,
        ("C", "sigma"),
        [svm.make_noisy_clusters(4, scale=1), svm.make_noisy_clusters(2, scale=4)],
        validate_outputs=svm.validate_parameters,
        validate_sample=svm.validate_choices,
        template_values=svm.TEMPLATE_PARAMETERS,
    ),
    ExerciseSpec(
        "ex6",
        ex6.processEmail,
        ("word_indices",),
        [_make_email(email) for email in _EMAIL_STEMS if email != _LONG_EMAIL],
        {"a long email": _make_email(_LONG_EMAIL)},
        compute_expected=_get_word_indices,
        fixtures={"vocab.txt": _format_vocabulary()},
    ),
    ExerciseSpec(
        "ex6",
        ex6.emailFeatures,
        ("x",),
        [_make_word_indices(40), _make_word_indices(3), _make_word_indices(20)],
        {
            "the first and last words of the vocabulary": _make_word_indices(
                3, _VOCABULARY_SIZE, 1
            ),
            "a single word": _make_word_indices(1),
            "more words than the vocabulary has": _make_word_indices(2503),
        },
        {
            "words are counted, where 1 is asked for however often a word occurs": (
                lambda word_indices: np.bincount(word_indices, minlength=_VOCABULARY_SIZE + 1)[1:]
            )
        },
    ),
]
