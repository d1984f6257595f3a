"""Comments, docstrings and blank lines among the `Line`s of a module."""

import re
import textwrap

from octport.backends.common import code as py
from octport.backends.common.code import Line
from octport.ir import nodes as ir

BLANK = Line("")
TRAILING = "#>"  # marks a comment that belongs at the end of the line before it


def make_docstring(comments: list[Line]) -> list[Line]:
    first, *others = [line.comment.lstrip("%#").expandtabs(4) for line in comments] or [""]
    text = (first.strip() + "\n" + textwrap.dedent("\n".join(others))).strip()
    return [Line('"""', source_line=comments[0].source_line, comment=text)] if text else comments


def is_blank(line: Line) -> bool:
    return not line.keyword and line.code is None


def trim_blanks(lines: list[Line], trims_start: bool = True) -> list[Line]:
    filled = [index for index, line in enumerate(lines) if not is_blank(line)]
    return lines[filled[0] if trims_start else 0 : filled[-1] + 1] if filled else []


def _format_comment(text: str) -> str:
    """`text` is all that follows the first `%` or `#`."""
    if re.match(r"%(\s|$)", text):  # a `%%` section
        return " %" + text
    remaining = text.lstrip("%#")
    banner = "#" * (len(text) - len(remaining))
    return banner + (remaining if remaining[:1].isspace() or not remaining else " " + remaining)


def attach_comments(lines: list[Line]) -> list[Line]:
    """With each trailing comment on the line that it followed."""
    result: list[Line] = []
    for line in lines:
        if line.body is not None:
            body, comment = line.body, ""
            if body and body[0].keyword == TRAILING:
                comment, body = _format_comment(body[0].comment), body[1:]
            result.append(line._replace(body=attach_comments(body), comment=comment))
        elif line.keyword not in ("#", TRAILING):
            result.append(line)
        elif (
            line.keyword == TRAILING
            and result
            and _takes_comment(result[-1])
            and line.comment.strip()
        ):
            result[-1] = result[-1]._replace(comment=_format_comment(line.comment))
        else:
            result.append(line._replace(keyword="#", comment=_format_comment(line.comment)))
    return result


def _takes_comment(line: Line) -> bool:
    return line.body is None and not line.comment and line.keyword != "#" and not is_blank(line)


def convert_top_level(node: ir.Statement) -> Line:
    if isinstance(node, ir.Define):
        return Line("function", py.Code("atom", function=node.function))
    return (
        Line("#", source_line=node.line, comment=node.text)
        if isinstance(node, ir.Comment)
        else BLANK
    )
