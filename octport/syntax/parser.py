"""Source text to a `File`: statements, blocks, comments, and recovery from errors."""

from collections.abc import Callable
from typing import TypeVar

from octport.diagnostics import Diagnostic, SourceError
from octport.syntax import nodes as n
from octport.syntax.expressions import ExpressionParser, Mistake
from octport.syntax.lexer import BLOCK_ENDS, BLOCK_OPENERS, BLOCK_PARTS, KEYWORDS, Lexer, Token
from octport.syntax.limits import MAX_ERRORS, MAX_NESTING, MAX_SOURCE_SIZE, MAX_TOKENS
from octport.syntax.source import too_long

T = TypeVar("T")

_SEPARATORS = {"newline", ";", ","}
_BLOCK_STOPS = {*BLOCK_ENDS, *BLOCK_PARTS, "eof"}
_STATEMENT_STOPS = _SEPARATORS | _BLOCK_STOPS
_RESUME_AT = {*KEYWORDS, "newline", "eof"}
_LONG_ENDS = {"try": "end_try_catch", "unwind_protect": "end_unwind_protect"}


def parse(text: str, path: str) -> n.File:
    """The tree of `text`, whose lines end in LF. Raises `SourceError` with every error found."""
    if len(text) > MAX_SOURCE_SIZE:
        raise too_long(path)
    lexer = Lexer(text)
    if lexer.too_long:
        raise too_long(path, lexer.line, f"{MAX_TOKENS:,} tokens")
    parser = _Parser(lexer, path)
    try:
        file = parser.file()
    except Mistake as mistake:
        parser.mistakes.setdefault(mistake.line, mistake)
    except RecursionError:  # the limits leave room, unless the caller is already deep in calls
        line, column = parser.tokens[parser.position][2:]
        parser.mistakes[line] = Mistake(line, column, "this is nested too deeply", "split it up")
    if not parser.mistakes:
        return file
    lines = [*text.split("\n"), ""]
    raise SourceError(
        [
            Diagnostic(path, line, m.column, m.message, m.advice, lines[line - 1])
            for line, m in sorted(parser.mistakes.items())
        ]
    )


class _Parser(ExpressionParser):
    def __init__(self, lexer: Lexer, path: str) -> None:
        super().__init__(lexer.tokens, path)
        self.notes = lexer.notes[::-1]
        self.mistakes: dict[int, Mistake] = {}  # by line: a second one is mostly an echo
        self.blocks: list[str] = []  # the keywords of those that are open
        self.is_function_file = next(t[0] for t in self.tokens if t[0] != "newline") == "function"
        # Functions have an `end` if there are more of those than the other blocks need.
        self.functions_end = (
            sum(
                (token[0] in BLOCK_ENDS)
                - (token[0] in BLOCK_OPENERS or self._opens_arguments(index))
                for index, token in enumerate(self.tokens)
            )
            > 0
        )
        self.source = lexer.text

    def file(self) -> n.File:
        body = self._statements()
        while self.kind != "eof":
            _, word, line, column = self.take()
            if not self.mistakes:
                advice = "remove it, or look for an 'end' too many above it"
                self._report(Mistake(line, column, f"'{word}' belongs to no open block", advice))
            self._statements()
        return n.File(body, self.is_function_file).at(1, 0, self.tokens[-1][2])

    def _report(self, mistake: Mistake) -> None:
        if mistake.fatal or len(self.mistakes) + 1 >= MAX_ERRORS:
            mistake.fatal = True
            raise mistake
        self.mistakes.setdefault(mistake.line, mistake)

    def _attempt(self, read: Callable[[], T], fallback: T) -> T:
        """Call `read`. After an error, skip to the next line or keyword and give `fallback`."""
        start = self.position
        try:
            return read()
        except Mistake as mistake:
            self._report(mistake)
        self.lambdas = 0
        if self.position == start and self.kind not in _BLOCK_STOPS:
            self.take()
        while self.kind not in _RESUME_AT:
            self.take()
        return fallback

    def _test(self) -> n.Expr:
        return self._attempt(self.whole_expression, n.Expr())

    def _statements(self) -> list[n.Stmt]:
        body: list[n.Stmt] = []
        while True:
            while self.kind in _SEPARATORS:
                self.take()
            while self.notes and self.notes[-1][0] <= self.position:
                body.append(self.notes.pop()[1])
            if self.kind in _BLOCK_STOPS:
                return body
            if self.kind == "function" and "function" in self.blocks and not self.functions_end:
                return body
            body += self._attempt(self._statement, [])

    def _statement(self) -> list[n.Stmt]:
        """A statement, and after a function with no `end` the comments that head the next."""
        first = self.tokens[self.position]
        kind = self.kind
        if self.blocks[-1:] == ["function"] and self._opens_arguments(self.position):
            return self._parse_arguments_block()
        statement: n.Stmt
        if kind in _BLOCKS:
            if len(self.blocks) >= MAX_NESTING:
                message = f"blocks are nested more than {MAX_NESTING} deep"
                raise Mistake(*first[2:], message, "move some into a function", fatal=True)
            self.blocks.append(kind)
            try:
                statement = _BLOCKS[kind](self, self.take())
            finally:
                self.blocks.pop()
        elif kind in ("break", "continue", "return"):
            statement = self._jump()
        elif kind in ("global", "persistent"):
            statement = self._declare()
        elif kind in ("classdef", "spmd"):
            advice = "octport ports scripts and functions; use structs and plain functions"
            raise Mistake(*first[2:], f"{kind} is out of scope", advice, fatal=True)
        else:
            statement = self._expression_statement()
        self.placed(statement, first)
        if isinstance(statement, n.Function):
            if self.kind == "function" and not self.functions_end:
                return [statement, *_detach_heading(statement)]
        elif self.kind not in _STATEMENT_STOPS:
            advice = "an operator, a comma or an opening bracket may be missing before this"
            raise self.unexpected("the end of the statement", advice)
        return [statement]

    def _opens_arguments(self, index: int) -> bool:
        """Whether the token at `index` is `arguments` on a line of its own."""
        return (
            self.tokens[index][:2] == ("name", "arguments")
            and self.tokens[index - 1][0] == self.tokens[index + 1][0] == "newline"
        )

    def _parse_arguments_block(self) -> list[n.Stmt]:
        """Octave ignores the block with a warning, so it becomes comments and that warning."""
        opener = self.take()
        while self.kind not in ("end", "endarguments", "eof"):
            self.take()
        last_line = self.tokens[self.position][2]
        self._end(("arguments", *opener[1:]))
        while self.notes and self.notes[-1][0] < self.position:
            self.notes.pop()
        lines = enumerate(self.source.split("\n")[opener[2] - 1 : last_line], opener[2])
        comments = [n.Comment(" " + text.strip(), False).at(line, 0, line) for line, text in lines]
        position = opener[2:]
        message = n.String("the arguments block is ignored, as in Octave", "'").at(*position)
        call = n.Index(n.Name("warning").at(*position), [message]).at(*position)
        return [*comments, n.ExprStmt(call, False).at(*position)]

    def _expression_statement(self) -> n.Stmt:
        value = self._command() if self.kind == "command" else self.whole_expression()
        shown = self.kind != ";"
        if isinstance(value, n.Step) and not shown:
            value = n.Assign(value.target, n.Number(1.0, "1").like(value), value.op).like(value)
        return n.ExprStmt(value, shown)

    def _command(self) -> n.Expr:
        first = self.take()
        name = first[1]
        words: list[n.Expr] = []
        while self.kind == "word":
            word = self.take()
            words.append(self.placed(n.String(word[1], "'"), word))
        if name in self.variables:
            message = f"'{name}' is a variable, but Octave reads this line as a command"
            advice = "put a space on both sides of an operator, or on neither"
            raise Mistake(*first[2:], message, advice)
        return self.placed(n.Index(n.Name(name).at(*first[2:]), words), first)

    def _jump(self) -> n.Stmt:
        kind, _, line, column = self.take()
        for block in reversed(self.blocks):
            if block in ("for", "parfor", "while", "do"):
                return n.Jump(kind)
            if block == "function":
                break
        if kind != "return":
            raise Mistake(line, column, f"{kind} must be inside a loop", "did you mean return?")
        return n.Jump(kind)

    def _declare(self) -> n.Stmt:
        kind = self.take()[0]
        variables = [self.declaration()]
        while self.kind == "name":
            variables.append(self.declaration())
        self.variables.update(variable.name for variable in variables)
        return n.Declare(kind, variables)

    def _end(self, opener: Token) -> None:
        kind, _, line, column = opener
        own = "until" if kind == "do" else _LONG_ENDS.get(kind, f"end{kind}")
        if self.accept(own) or (kind != "do" and self.accept("end")):
            return
        if kind == "parfor" and self.accept("endfor"):
            return
        wanted = "'until'" if kind == "do" else "'end'"
        if self.kind in ("eof", "function"):
            advice = f"add {wanted} where it should stop; an inner block may have taken its own"
            if kind == "function":
                advice = "if one function of a file is closed by 'end', all must be"
            mistake = Mistake(line, column, f"this '{kind}' is never closed", advice)
        else:
            mistake = self.unexpected(wanted, f"the '{kind}' of line {line} is still open")
            if self.kind in BLOCK_ENDS and self.kind != "endfunction":
                self.take()
        if not self.mistakes:  # else an earlier error may have hidden the end
            self._report(mistake)

    def _branch(self, first: Token) -> n.Branch:
        test = None if first[0] in ("else", "otherwise") else self._test()
        return self.placed(n.Branch(test, self._statements()), first)

    def _if(self, opener: Token) -> n.Stmt:
        branches = [self._branch(opener)]
        while self.kind in ("elseif", "else") and branches[-1].test:
            branches.append(self._branch(self.take()))
        self._end(opener)
        return n.If(branches)

    def _switch(self, opener: Token) -> n.Stmt:
        subject = self._test()
        comments = self._statements()
        for stray in comments:
            if not isinstance(stray, n.Comment | n.Blank):
                message = "this statement comes before the first 'case'"
                self._report(Mistake(stray.line, stray.column, message, "move it into a case"))
        branches: list[n.Branch] = []
        while self.kind in ("case", "otherwise") and (not branches or branches[-1].test):
            branches.append(self._branch(self.take()))
        self._end(opener)
        return n.Switch(subject, comments, branches)

    def _while(self, opener: Token) -> n.Stmt:
        loop = n.While(self._test(), self._statements())
        self._end(opener)
        return loop

    def _do(self, opener: Token) -> n.Stmt:
        body = self._statements()
        closed = self.kind == "until"
        self._end(opener)
        return n.DoUntil(body, self._test() if closed else n.Expr())

    def _for(self, opener: Token) -> n.Stmt:
        target, values = self._attempt(lambda: self._for_header(opener), (n.Expr(), n.Expr()))
        loop = n.For(target, values, self._statements())
        self._end(opener)
        return loop

    def _for_header(self, opener: Token) -> tuple[n.Expr, n.Expr]:
        enclosed = self.accept("(")
        header = self.whole_expression()
        if enclosed:
            if opener[0] == "parfor" and self.accept(","):
                self.whole_expression()  # the number of workers
            self.expect(")")
        if isinstance(header, n.Assign) and not header.op:
            return header.target, header.value
        if isinstance(header, n.MultiAssign) and len(header.targets) <= 2:
            first, last = header.targets[0], header.targets[-1]
            return first if first is last else n.Matrix([header.targets]).like(first), header.value
        message = "expected a variable, '=' and its values"
        raise Mistake(header.line, header.column, message, "write it like: for i = 1:n")

    def _try(self, opener: Token) -> n.Stmt:
        body = self._statements()
        name, handler = None, []
        if self.accept("catch"):
            if self.kind == "name" and self.peek() in _SEPARATORS:
                name = self.take()[1]
            handler = self._statements()
        self._end(opener)
        return n.Try(body, name, handler)

    def _protect(self, opener: Token) -> n.Stmt:
        body = self._statements()
        cleanup = self._statements() if self.accept("unwind_protect_cleanup") else []
        self._end(opener)
        return n.Protect(body, cleanup)

    def _function(self, opener: Token) -> n.Stmt:
        outer, self.variables = self.variables, set()
        function = self._attempt(self._function_header, n.Function("", [], [], []))
        self.variables.update(function.outputs, (one.name for one in function.parameters))
        function.body = self._statements()
        self.variables = outer
        if self.functions_end or self.kind not in ("eof", "function"):
            self._end(opener)
        return function

    def _function_header(self) -> n.Function:
        outputs = []
        if self.accept("["):
            while not self.accept("]"):
                outputs.append(self.expect("name", "the name of an output")[1])
                self.accept(",")
            self.expect("=")
        elif self.kind == "name" and self.peek() == "=":
            outputs.append(self.take()[1])
            self.take()
        name = self.expect("end" if self.kind == "end" else "name", "the function's name")[1]
        return n.Function(name, self.parameters() if self.kind == "(" else [], outputs, [])


_BLOCKS: dict[str, Callable[[_Parser, Token], n.Stmt]] = {
    "if": _Parser._if,
    "switch": _Parser._switch,
    "while": _Parser._while,
    "do": _Parser._do,
    "for": _Parser._for,
    "parfor": _Parser._for,
    "try": _Parser._try,
    "unwind_protect": _Parser._protect,
    "function": _Parser._function,
}


def _detach_heading(function: n.Function) -> list[n.Stmt]:
    """Take from a function with no `end` the last comments, from a blank line on."""
    body = function.body
    cut = len(body)
    for index in reversed(range(len(body))):
        if isinstance(body[index], n.Blank):
            cut = index
        elif not isinstance(body[index], n.Comment):
            break
    function.body = body[:cut]
    if function.body:
        function.end_line = function.body[-1].end_line
    return body[cut:]
