"""Source text to tokens.

The lexer settles all that depends on white space, so the parser never sees any: it puts in the
commas that spaces stand for in brackets, tells quotes from transposes, and finds command syntax.
"""

import re

from octport.syntax.limits import MAX_ERRORS, MAX_TOKENS
from octport.syntax.nodes import Blank, Comment, Stmt
from octport.syntax.strings import match_string, string_value

# kind, text, line, column. An operator's or keyword's kind is its usual spelling. The others:
#   name, number, string, field (`.name`), handle (`@name`), last (`end` in brackets),
#   command (a name whose `word`s follow), row (a row's end in brackets), newline, eof,
#   error (its text is the message).
Token = tuple[str, str, int, int]

BLOCK_OPENERS = {"if", "for", "parfor", "while", "switch", "try", "unwind_protect"}
BLOCK_ENDS = {
    *("end", "endif", "endfor", "endparfor", "endwhile", "endswitch", "endfunction"),
    *("end_try_catch", "end_unwind_protect"),
}
BLOCK_PARTS = {"elseif", "else", "case", "otherwise", "catch", "unwind_protect_cleanup", "until"}
KEYWORDS = {
    *(BLOCK_OPENERS | BLOCK_ENDS | BLOCK_PARTS),
    *("do", "function", "break", "continue", "return", "global", "persistent", "classdef", "spmd"),
    *("endclassdef", "endmethods", "endproperties", "endevents", "endenumeration", "endspmd"),
}
_BEFORE_STATEMENT = {
    *("else", "otherwise", "try", "catch", "do", "unwind_protect", "unwind_protect_cleanup"),
}
_NEVER_COMMANDS = {"e", "pi", "I", "i", "J", "j", "Inf", "inf", "NaN", "nan"}
_SPELLINGS = {
    **{"~": "!", "~=": "!=", "**": "^", ".**": ".^", ".+": "+", ".-": "-"},
    **{"**=": "^=", ".**=": ".^=", ".+=": "+=", ".-=": "-="},
}

_NAME = r"[A-Za-z_][A-Za-z0-9_]*+"
_DIGITS = r"[0-9][0-9_]*+"
_OPERATOR = r"\+\+|--|&&|\|\||\.?(?:\*\*|[-+*/\\^])=?|[<>=!~&|]=?|:"
_TOKEN = re.compile(
    rf"""[ \t]*+(?:
     (?P<name>{_NAME})
    |(?P<separator>[,;\n])
    |(?P<number>0(?:[xX][0-9a-fA-F][0-9a-fA-F_]*+|[bB][01][01_]*+)(?:[su](?:8|16|32|64))?
        |(?:{_DIGITS}(?:\.(?![*/\\^'])(?:{_DIGITS})?)?|\.{_DIGITS})(?:[eEdD][-+]?{_DIGITS})?[ijIJ]?)
    |(?P<open>[(\[{{]|\.[ \t]*+\()
    |(?P<close>[)\]}}])
    |(?P<comment>[%\#].*)
    |(?P<continuation>\.\.\..*|\\[ \t]*+(?:[%\#].*|(?=\n)))
    |(?P<operator>{_OPERATOR}|\.')
    |(?P<quote>['"])
    |(?P<field>\.[ \t]*+{_NAME})
    |(?P<handle>@[ \t]*+(?:{_NAME}(?:\.{_NAME})*+)?)
    |(?P<eof>\Z)
    |(?P<other>.))""",
    re.VERBOSE,
)
# After a statement's first name: a space, then neither a bracket, `=`, nor an operator and a space.
_COMMAND = re.compile(
    rf"[ \t](?:[ \t]|\.\.\..*\n)*+(?![(\[{{)\]}},;%#\n]|=(?!=)|\\(?!=)|\.'|(?>{_OPERATOR})[ \t])"
)
_WORD_PART = re.compile(r"[ \t]+|\.\.\..*\n|[^ \t\n.,;%#'\"()\[\]{}]+|[^\n;%#]")
_BLOCK_MARK = re.compile(r"[ \t]*[%#]([{}])[ \t]*$")

# What is open: besides "(", a literal's "[" or "{", these.
_SUBSCRIPT_BRACE, _PARAMETERS, _LAMBDA_BODY = "subscript", "parameters", "body"


class Lexer:
    """Fills `tokens`, and `notes`: each comment and blank line with the next token's index."""

    def __init__(self, text: str) -> None:
        self.text = text if text.endswith("\n") or not text else text + "\n"
        self.tokens: list[Token] = []
        self.notes: list[tuple[int, Stmt]] = []
        self.line = 1
        self.line_start = 0
        self.too_long = False  # if so, `line` is where the limit was passed
        self._scan()

    def _scan(self) -> None:
        text, tokens, notes, match = self.text, self.tokens, self.notes, _TOKEN.match
        opened: list[str] = []
        position = 0
        after_value = False
        at_statement = True
        continued = -1  # where the text goes on after the latest continuation
        errors = 0
        while True:
            if len(tokens) + len(notes) > MAX_TOKENS:
                self.too_long = True
                return
            # Nothing after the last error that will be reported is worth reading.
            found = match(text, position if errors < MAX_ERRORS else len(text))
            assert found and found.lastgroup
            kind = found.lastgroup
            start, end = found.span(kind)
            word = text[start:end]
            line, column = self.line, start - self.line_start
            in_literal = bool(opened) and opened[-1] in "[{"
            spaced = in_literal and after_value and (start > position or position == continued)
            starts_value = is_value = begins_statement = False

            if kind == "name":
                if word not in KEYWORDS:
                    starts_value = is_value = True
                    if at_statement and word not in _NEVER_COMMANDS and _COMMAND.match(text, end):
                        tokens.append(("command", word, line, column))
                        position = self._command_words(end)
                        errors += tokens[-1][0] == "error"
                        at_statement = False
                        continue
                elif opened and word == "end":
                    kind, starts_value, is_value = "last", True, True
                else:
                    kind, begins_statement = word, word in _BEFORE_STATEMENT
                    opened.clear()  # a bracket was left open: the parser will say so
            elif kind == "separator":
                while opened and opened[-1] == _LAMBDA_BODY:
                    opened.pop()
                if word == "\n":
                    if position == self.line_start and not opened and position != continued:
                        notes.append((len(tokens), Blank().at(line, 0)))
                    self._new_line(end)
                if not opened:
                    kind, begins_statement = "newline" if word == "\n" else word, True
                elif word == ",":
                    kind = word
                elif opened[-1] in "[{":
                    kind = "row"
                elif word == "\n":
                    position = end
                    continue
                else:
                    kind, begins_statement = word, True
                    opened.clear()
            elif kind == "number":
                starts_value = is_value = True
            elif kind == "operator":
                kind = _SPELLINGS.get(word, word)
                if kind in ("+", "-", "++", "--"):
                    starts_value = word[0] != "." and text[end] not in " \t"
                    is_value = len(kind) == 2 and after_value and not (spaced and starts_value)
                else:
                    starts_value, is_value = kind == "!", kind == ".'"
            elif kind == "open":
                kind, starts_value = (".(", False) if word[0] == "." else (word, True)
                if word == "{" and after_value and not spaced:
                    opened.append(_SUBSCRIPT_BRACE)
                elif word == "(" and tokens and tokens[-1][0] == "@":
                    opened.append(_PARAMETERS)
                else:
                    opened.append(kind[-1])
            elif kind == "close":
                while opened and opened[-1] == _LAMBDA_BODY:
                    opened.pop()
                kind, is_value = word, not opened or opened.pop() != _PARAMETERS
                if not is_value and opened:
                    opened.append(_LAMBDA_BODY)
            elif kind == "comment":
                inside = bool(opened) or position == continued
                was_continued = position == continued
                position = self._comment(start, end, position == self.line_start, inside)
                if was_continued:
                    continued = position
                continue
            elif kind == "continuation":
                self._continuation(start, end)
                position = continued = end + 1
                continue
            elif kind == "quote":
                is_value = True
                if word == "'" and after_value and not spaced:
                    kind = word
                elif literal := self._string(start):
                    kind, word, starts_value, end = "string", literal, True, start + len(literal)
                else:
                    kind, word, end = "error", "this string is not closed", text.index("\n", start)
                    opened.clear()
            elif kind == "field":
                word, is_value = word[1:].lstrip(), True
            elif kind == "handle":
                word, starts_value = word[1:].lstrip(), True
                kind, is_value = "handle" if word else "@", bool(word)
            elif kind == "eof":
                tokens.append((kind, "", max(1, line - 1), 0))
                return
            else:
                kind, word, end = "error", _unexpected(word), text.index("\n", start)
                opened.clear()

            errors += kind == "error"
            if spaced and starts_value:
                tokens.append((",", " ", line, column))
            tokens.append((kind, word, line, column))
            position, after_value, at_statement = end, is_value, begins_statement

    def _new_line(self, start: int) -> None:
        self.line += 1
        self.line_start = start

    def _note(self, text: str, start: int, trailing: bool) -> None:
        comment = Comment(text, trailing).at(self.line, start - self.line_start)
        self.notes.append((len(self.tokens), comment))

    def _string(self, start: int) -> str | None:
        literal = match_string(self.text, start)
        if literal and "\n" in literal:
            self.line += literal.count("\n")
            self.line_start = start + literal.rindex("\n") + 1
        return literal

    def _continuation(self, start: int, end: int) -> None:
        """All that follows `...` on its line is a comment, with or without a `%`."""
        rest = self.text[start + (3 if self.text[start] == "." else 1) : end]
        if remark := rest.strip():
            self._note(rest.lstrip()[1:] if remark[0] in "%#" else f" {remark}", start, True)
        self._new_line(end + 1)

    def _comment(self, start: int, end: int, own_line: bool, inside: bool) -> int:
        """Note a comment and give the position after it. One on its own line takes its line end."""
        text = self.text
        if text[start + 1 : end].rstrip(" \t") == "{":
            end = self._block_comment(end, inside)
        else:
            self._note(text[start + 1 : end], start, inside or not own_line)
        if not own_line:
            return end
        self._new_line(end + 1)
        return end + 1

    def _block_comment(self, end: int, inside: bool) -> int:
        """Note the lines after the `%{` that ends at `end`, and give the end of the last one."""
        text, depth = self.text, 1
        while depth and end + 1 < len(text):
            start, end = end + 1, text.index("\n", end + 1)
            self._new_line(start)
            if mark := _BLOCK_MARK.match(text, start, end):
                depth += 1 if mark[1] == "{" else -1
            if depth:
                self._note(text[start:end], start, inside)
        return end

    def _command_words(self, position: int) -> int:
        """Add the words of a command such as `hold on`, and give the position after them."""
        text, depth = self.text, 0
        parts: list[str] = []
        place = (self.line, position - self.line_start)

        def finish_word() -> None:
            if word := "".join(parts):
                self.tokens.append(("word", word, *place))
            parts.clear()

        while (found := _WORD_PART.match(text, position)) and (depth or found[0] != ","):
            part, start, position = found[0], position, found.end()
            if not parts:
                place = (self.line, start - self.line_start)
            if part[-1] == "\n":
                finish_word()
                self._continuation(start, position - 1)
            elif part[0] in " \t" and not depth:
                finish_word()
            elif part in "'\"" and not depth:
                if not (literal := self._string(start)):
                    self.tokens.append(("error", "this string is not closed", *place))
                    return text.index("\n", start)
                parts.append(string_value(literal))
                position = start + len(literal)
            else:
                depth += (part in "([{") - (part in ")]}")
                parts.append(part)
        finish_word()
        return position


def _unexpected(character: str) -> str:
    if character == "\ufffd":
        return f"unexpected byte 0x{ord(character) - 0xDC00:02X}, which is not UTF-8"
    if character.isascii() and character.isprintable():
        return f"unexpected character '{character}'"
    shown = f"'{character}' " if character.isprintable() else ""
    return f"unexpected character {shown}(U+{ord(character):04X})"
