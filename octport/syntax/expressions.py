"""Tokens to expressions, by precedence climbing."""

from typing import TypeVar

from octport.syntax import nodes as n
from octport.syntax.lexer import Token
from octport.syntax.limits import MAX_DEPTH, MAX_NESTING
from octport.syntax.strings import string_value

N = TypeVar("N", bound=n.Node)

_LEVELS = ("||", "&&", "|", "&", "== != < <= > >=", ":", "+ -", "* / \\ .* ./ .\\")
_PRECEDENCE = {op: level for level, ops in enumerate(_LEVELS, 1) for op in ops.split()}
_ASSIGNMENTS = {
    f"{op}=" for op in ("", *["+", "-", "*", "/", "\\", "^", ".*", "./", ".\\", ".^", "&", "|"])
}
_PREFIXES = {"-", "+", "!", "++", "--"}
_SUBSCRIPTS = {"(", "{", "field", ".("}
_POSTFIXES = {*_SUBSCRIPTS, "'", ".'", "^", ".^", "++", "--"}
_CLOSERS = {"(": ")", ".(": ")", "[": "]", "{": "}"}
_DESCRIPTIONS = {
    "newline": "the end of the line",
    "eof": "the end of the file",
    "string": "a string",
}
_SPLIT_ADVICE = "split it into several statements"


class Mistake(Exception):
    """A syntax error. After a `fatal` one the rest of the file is not read."""

    def __init__(
        self, line: int, column: int, message: str, advice: str = "", fatal: bool = False
    ) -> None:
        self.line, self.column, self.message, self.advice = line, column, message, advice
        self.fatal = fatal


class ExpressionParser:
    def __init__(self, tokens: list[Token], path: str) -> None:
        self.tokens = tokens
        self.path = path
        self.position = 0
        self.kind = tokens[0][0]  # of the next token
        self.nesting = 0
        self.subscripts = 0  # how many are open
        self.lambdas = 0
        self.variables: set[str] = set()  # those assigned so far in this scope

    def take(self) -> Token:
        token = self.tokens[self.position]
        if token[0] != "eof":
            self.position += 1
            self.kind = self.tokens[self.position][0]
        return token

    def accept(self, kind: str) -> bool:
        return self.kind == kind and bool(self.take())

    def expect(self, kind: str, wanted: str = "") -> Token:
        if self.kind != kind:
            raise self.unexpected(wanted or f"'{kind}'")
        return self.take()

    def peek(self) -> str:
        """The kind of the token after the next."""
        return self.tokens[min(self.position + 1, len(self.tokens) - 1)][0]

    def placed(self, node: N, first: Token) -> N:
        """`node`, spanning from `first` to the latest token."""
        node.line, node.column = first[2:]
        node.end_line = self.tokens[self.position - 1][2]
        return node

    def unexpected(self, wanted: str, advice: str = "") -> Mistake:
        kind, text, line, column = self.tokens[self.position]
        if kind == "error":
            advice = (
                "close it on the same line; a quote inside a string is written twice"
                if "string" in text
                else "retype it: outside comments and strings, only plain ASCII is Octave code"
            )
            return Mistake(line, column, text, advice)
        found = _DESCRIPTIONS.get("newline" if text == "\n" else kind, f"'{text[:40]}'")
        if not advice and text == "\n":
            advice = "to go on in the next line, end this one with ..."
        advice = advice or "look for something missing or left over just before this"
        return Mistake(line, column, f"expected {wanted}, but found {found}", advice)

    def whole_expression(self) -> n.Expr:
        """An expression that is not part of another, no deeper than later passes can recurse."""
        start = self.position
        self.nesting = self.subscripts = self.lambdas = 0
        value = self.expression()
        if self.position - start > MAX_DEPTH:
            level: list[n.Node] = [value]
            for _ in range(MAX_DEPTH):
                level = [
                    child
                    for node in level
                    if type(node) is not n.Number
                    for child in n.children(node)
                ]
            if level:
                raise _too_deep(value)
        return value

    def expression(self) -> n.Expr:
        self._descend()
        first = self.tokens[self.position]
        value = self._binary(1)
        if self.kind in _ASSIGNMENTS:
            value = self.placed(self._assignment(value), first)
        self.nesting -= 1
        return value

    def _descend(self) -> None:
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            message = f"this expression is nested more than {MAX_NESTING} deep"
            raise Mistake(*self.tokens[self.position][2:], message, _SPLIT_ADVICE, fatal=True)

    def _assignment(self, left: n.Expr) -> n.Expr:
        op = self.take()[0][:-1]
        if isinstance(left, n.Matrix) and len(left.rows) == 1 and not op:
            targets = [t if isinstance(t, n.Ignored) else self.target(t) for t in left.rows[0]]
            return n.MultiAssign(targets, self.expression())
        return n.Assign(self.target(left), self.expression(), op)

    def target(self, value: n.Expr) -> n.Expr:
        """`value`, which must be something that can be assigned to."""
        while isinstance(value, n.Group):
            value = value.value
        root = value
        while isinstance(root, n.Index | n.Brace | n.Field):
            root = root.base
        if not isinstance(root, n.Name):
            advice = "only a variable or a part of one can be; to compare, write =="
            raise Mistake(value.line, value.column, "this cannot be assigned to", advice)
        if self.lambdas:
            message = "an anonymous function cannot assign to a variable"
            raise Mistake(value.line, value.column, message, "write a named function")
        self.variables.add(root.name)
        return value

    def _binary(self, lowest: int) -> n.Expr:
        first = self.tokens[self.position]
        left = self.operand()
        chain = 0
        while (level := _PRECEDENCE.get(self.kind, 0)) >= lowest:
            if (chain := chain + 1) > MAX_DEPTH:
                raise _too_deep(left)
            op = self.take()[0]
            right = self._binary(level + 1)
            if op != ":":
                left = n.Binary(op, left, right)
            elif self.accept(":"):
                left = n.Range(left, right, self._binary(level + 1))
                if self.kind == ":":
                    raise self.unexpected("the end of the range", "a range is start:step:stop")
            else:
                left = n.Range(left, None, right)
            self.placed(left, first)
        return left

    def operand(self, exponent: bool = False) -> n.Expr:
        """A value with its prefixes and postfixes. An exponent stops before `^` and transposes."""
        first = self.tokens[self.position]
        if self.kind in _PREFIXES:
            op = self.take()[0]
            self._descend()
            value = self.operand(exponent)
            self.nesting -= 1
            if len(op) == 2:
                return self.placed(n.Step(op[0], self.target(value), True), first)
            return self.placed(n.Unary(op, value), first)
        value = self.placed(self._primary(), first)
        while (kind := self.kind) in _POSTFIXES:
            if kind in _SUBSCRIPTS:
                value = self._subscript(value)
            elif kind in ("++", "--"):
                value = n.Step(self.take()[0][0], self.target(value), False)
            elif exponent:
                break
            elif self.take()[0] in ("'", ".'"):
                value = n.Unary(kind, value)
            else:
                value = n.Binary(kind, value, self.operand(exponent=True))
            self.placed(value, first)
        return value

    def _subscript(self, base: n.Expr) -> n.Expr:
        opener = self.take()
        if opener[0] == "field":
            return n.Field(base, opener[1])
        if opener[0] == ".(":
            name = self.expression()
            self._close(opener)
            return n.Field(base, name)
        args: list[n.Expr] = []
        self.subscripts += 1
        while self.kind != _CLOSERS[opener[0]] if not args else self.accept(","):
            if self.kind == ":" and self.peek() in (",", ")", "}"):
                args.append(self.placed(n.Colon(), self.take()))
            else:
                args.append(self.expression())
        self.subscripts -= 1
        self._close(opener)
        return n.Index(base, args) if opener[0] == "(" else n.Brace(base, args)

    def _close(self, opener: Token) -> None:
        closer = _CLOSERS[opener[0]]
        if not self.accept(closer):
            advice = f"the '{opener[1]}' of line {opener[2]} is still open"
            raise self.unexpected(f"'{closer}'", advice)

    def _primary(self) -> n.Expr:
        kind = self.kind
        if kind == "name":
            _, name, line, _ = self.take()
            if name == "__LINE__":
                return n.Number(float(line), str(line))
            return n.String(self.path, "'") if name == "__FILE__" else n.Name(name)
        if kind == "number":
            return _number(self.take())
        if kind == "string":
            literal = self.take()[1]
            return n.String(string_value(literal), literal[0])
        if kind == "(":
            opener = self.take()
            value = self.expression()
            self._close(opener)
            return n.Group(value)
        if kind == "[":
            return n.Matrix(self._rows())
        if kind == "{":
            return n.CellLiteral(self._rows())
        if kind == "handle":
            return n.HandleRef(self.take()[1])
        if kind == "last" and self.subscripts:
            self.take()
            return n.End()
        if self.accept("@"):
            self.lambdas += 1
            function = n.Lambda(self.parameters(), self.expression())
            self.lambdas -= 1
            return function
        raise self.unexpected("a value")

    def _rows(self) -> list[list[n.Expr]]:
        opener = self.take()
        closer = _CLOSERS[opener[0]]
        rows: list[list[n.Expr]] = []
        ignored = None
        while True:
            row: list[n.Expr] = []
            self.accept(",")
            while self.kind not in ("row", closer, "eof"):
                if self.kind == "!" and self.peek() in (",", "]"):
                    row.append(ignored := self.placed(n.Ignored(), self.take()))
                else:
                    row.append(self.expression())
                if not self.accept(","):
                    break
            if row:
                rows.append(row)
            if not self.accept("row"):
                break
        self._close(opener)
        if ignored and (self.kind != "=" or closer != "]"):
            advice = "it stands for an unwanted output, as in [~, i] = max(x)"
            raise Mistake(ignored.line, ignored.column, "'~' is not a value", advice)
        return rows

    def parameters(self) -> list[n.Parameter]:
        opener = self.expect("(")
        found: dict[str | int, n.Parameter] = {}
        while self.kind != ")" if not found else self.accept(","):
            if self.kind == "!":
                found[len(found)] = self.placed(n.Parameter("~", None), self.take())
                continue
            parameter = self.declaration()
            if found.setdefault(parameter.name, parameter) is not parameter:
                message = f"'{parameter.name}' is a parameter twice"
                raise Mistake(parameter.line, parameter.column, message, "rename one of them")
        self._close(opener)
        return list(found.values())

    def declaration(self) -> n.Parameter:
        """`name` or `name = value`."""
        first = self.expect("name", "a name")
        default = None
        if self.accept("="):
            default = self.expression() if self.lambdas else self.whole_expression()
        return self.placed(n.Parameter(first[1], default), first)


def _too_deep(value: n.Expr) -> Mistake:
    message = f"this expression is more than {MAX_DEPTH} operations deep"
    return Mistake(value.line, value.column, message, _SPLIT_ADVICE, fatal=True)


def _number(token: Token) -> n.Expr:
    text = token[1]
    digits = text.replace("_", "").lower()
    if digits[:2] in ("0x", "0b"):
        return _integer(token, digits)
    value = float(digits.rstrip("ij").replace("d", "e"))
    return n.Number(complex(0, value) if digits[-1] in "ij" else value, text)


def _integer(token: Token, digits: str) -> n.Expr:
    """`0x1F` is `uint8(0x1F)`: the class comes from a suffix, or from the number of digits."""
    _, text, line, column = token
    signed = "s" in digits
    digits, _, suffix = digits.replace("s", "u").partition("u")
    written = (len(digits) - 2) * (4 if digits[1] == "x" else 1)
    bits = int(suffix) if suffix else max(8, 1 << (written - 1).bit_length())
    value = int(digits, 0) % (1 << min(bits, 64))
    if signed and value >> (bits - 1):
        value -= 1 << bits
    if bits > 64:
        raise Mistake(line, column, "an integer literal has at most 64 bits")
    number: n.Expr = n.Number(float(abs(value)), str(abs(value)) if suffix else text)
    if value < 0:
        number = n.Unary("-", number.at(line, column))
    cast = n.Name(f"{'' if signed else 'u'}int{bits}")
    return n.Index(cast.at(line, column), [number.at(line, column)])
