"""Printed words of a hand-written port: those that depend on the data must be Octave's.

Constant wording is free. A word depends on the data if it is printed under a condition, comes from
a variable, or is computed.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import NamedTuple

from octport.check.results import Finding, Verdict
from octport.check.scripts.messages import Message, Phrase, split_words
from octport.check.scripts.text_layout import remove_layout

# Words that the display of a value or a builtin prints, and the names of classes.
LAYOUT_WORDS = frozenset(
    """Diagonal Permutation Matrix scalar structure struct array containing the fields with object
    ans Elapsed time is seconds e i x double single logical char cell int uint None""".split()
)


class PrintedWords(NamedTuple):
    printed: str
    messages: list[Message]


class _Segment(NamedTuple):
    phrase: Phrase
    is_computed: bool  # it is in no string literal


def compare_words(actual: PrintedWords, expected: PrintedWords, subject: str) -> list[Finding]:
    actual_words, expected_words = (
        split_words(remove_layout(side.printed)) for side in (actual, expected)
    )
    if actual_words == expected_words:
        return []
    constant = {message.phrase for message in expected.messages if message.is_constant}
    variable = {
        message.phrase: message for message in expected.messages if message.phrase not in constant
    }
    port_phrases = {message.phrase for message in actual.messages}
    actual_segments = list(_segment(actual_words, {*port_phrases, *variable}))
    expected_segments = list(_segment(expected_words, {*constant, *variable}))
    port_constant = {message.phrase for message in actual.messages if message.is_constant}
    shared = {
        phrase
        for phrase in port_phrases & variable.keys()
        if variable[phrase].alternatives or phrase not in port_constant
    }
    sequences = (
        [segment.phrase for segment in segments if segment.phrase in shared]
        for segments in (actual_segments, expected_segments)
    )
    for actual_phrase, expected_phrase in zip_longest(*sequences):
        if actual_phrase != expected_phrase:
            return [Finding(subject, _describe_mismatch(actual_phrase, expected_phrase))]

    required = [segment for segment in expected_segments if segment.phrase not in constant | shared]
    for segment in _find_missing(required, actual_words):
        if segment.is_computed:
            mismatch = _find_replacement(segment.phrase[0], actual_segments, expected_words)
        elif _is_reworded(message := variable[segment.phrase], actual.messages, actual_segments):
            continue
        else:
            pairs = _pair_keywords(message, actual.messages, actual_words, expected_words)
            mismatch = next((pair for pair in pairs if pair[0] != pair[1]), None)
            if pairs and not mismatch:
                continue
        if mismatch:
            return [Finding(subject, _describe_mismatch(mismatch[:1], mismatch[1:]))]
        reason = (
            f"Octave prints {' '.join(segment.phrase)!r}, which depends on the data, and the port "
            "does not print these words: use Octave's wording so that it can be compared"
        )
        return [Finding(subject, reason, Verdict.UNCHECKED)]
    return []


def _describe_mismatch(actual: Phrase | None, expected: Phrase | None) -> str:
    actual_text, expected_text = (
        repr(" ".join(phrase)) if phrase else "no such message" for phrase in (actual, expected)
    )
    return f"Python prints {actual_text} where Octave prints {expected_text}"


def _segment(words: Phrase, phrases: Iterable[Phrase]) -> Iterator[_Segment]:
    """Split `words` into the longest of `phrases`, and single computed words."""
    by_first_word = defaultdict(list)
    for phrase in sorted(phrases, key=len, reverse=True):
        by_first_word[phrase[0]].append(phrase)
    index = 0
    while index < len(words):
        candidates = by_first_word.get(words[index], ())
        matches = (phrase for phrase in candidates if words[index : index + len(phrase)] == phrase)
        match = next(matches, None)
        if match or words[index] not in LAYOUT_WORDS:
            yield _Segment(match or (words[index],), match is None)
        index += len(match) if match else 1


def _find_missing(segments: list[_Segment], words: Phrase) -> Iterator[_Segment]:
    """The distinct segments that are not in `words` in the same order. Literals may change case."""
    text = "\n" + "\n".join(words) + "\n"
    lowercase = "".join(letter.lower()[0] for letter in text)  # keeps the offsets
    offset, missing = 0, set()
    for segment in segments:
        if segment in missing:
            continue
        pattern = "\n" + "\n".join(segment.phrase) + "\n"
        if segment.is_computed:
            index = text.find(pattern, offset)
        else:
            index = lowercase.find(pattern.lower(), offset)
        if index < 0:
            missing.add(segment)
            yield segment
        else:
            offset = index + len(pattern) - 1


def _find_replacement(
    word: str, actual_segments: list[_Segment], expected_words: Phrase
) -> tuple[str, str] | None:
    """A word of the port's that Octave does not print, paired with the computed `word`."""
    known_words = set(expected_words)
    for (first_word, *_), is_computed in actual_segments:
        if first_word not in known_words and (is_computed or first_word.lower() == word.lower()):
            return first_word, word
    return None


def _is_reworded(message: Message, port_messages: list[Message], segments: list[_Segment]) -> bool:
    """Whether `message` is under a lone `if`, and the port shows that it took such a branch."""
    if not message.is_in_branch or message.alternatives:
        return False
    printed = {segment.phrase for segment in segments}
    return message.has_values or any(
        other.is_in_branch and not other.alternatives and other.phrase in printed
        for other in port_messages
    )


def _pair_keywords(
    message: Message, port_messages: list[Message], actual: Phrase, expected: Phrase
) -> list[tuple[str, str]]:
    """The printed words that tell `message` from its alternatives; [] if they do not pair up."""
    own_words = set(map(str.lower, message.phrase))
    other_words = {word.lower() for phrase in message.alternatives for word in phrase}
    port_words = {
        word.lower() for other in port_messages if not other.is_constant for word in other.phrase
    }
    keywords = (own_words ^ other_words) & port_words
    actual_keywords, expected_keywords = (
        [word for word in map(str.lower, words) if word in keywords] for words in (actual, expected)
    )
    can_pair = (
        other_words and keywords & own_words and len(actual_keywords) == len(expected_keywords)
    )
    return list(zip(actual_keywords, expected_keywords, strict=True)) if can_pair else []
