"""Which variables hold 1 less than in Octave.

Any choice is correct, since a read of such a variable is `i + 1`. The aim is few offsets, and to
leave alone what is returned, or compared with data, as a label is.
"""

from collections import Counter

from octport.analysis.webs import Web, Webs
from octport.backends.common.code import COMPARISON_OPERATORS
from octport.ir import nodes as ir
from octport.ir.queries import FunctionIndex, is_builtin_call

# The outputs that NumPy gives 0-based.
_INDEX_OUTPUTS = {
    "find": (0, 1),
    "randperm": (0,),
    "randi": (0,),
    "sub2ind": (0,),
    "ind2sub": (0, 1, 2),
    "max": (1,),
    "min": (1,),
    "sort": (1,),
    "sortrows": (1,),
    "unique": (1, 2),
}
_ROUNDINGS = ("floor", "ceil", "round", "fix")
_SIZE_QUERIES = ("length", "numel", "size", "isempty")


class _Chooser:
    def __init__(self, webs: Webs, index: FunctionIndex, candidates: set[Web]) -> None:
        self.webs, self.index, self.shifted = webs, index, candidates

    def get_web(self, node: ir.Node) -> Web | None:
        node = self.webs.resolve(node)
        return self.webs[node] if node in self.webs and isinstance(node, ir.Variable) else None

    def is_index(self, node: ir.Expression, output: int = 0) -> bool:
        """Whether the code of `node` ends in `+ 1`, or is a literal that stays non-negative."""
        match self.webs.resolve(node):
            case ir.Constant(0) | ir.CallBuiltin([ir.Constant(0), *_], _, "colon"):
                return False
            case ir.CallBuiltin([ir.CallBuiltin(name="uminus"), *_], _, "colon"):
                return False
            case ir.Constant() | ir.CallBuiltin(name="colon"):
                return True
            case ir.CallBuiltin(arguments, _, "plus" | "minus" | "transpose" | "ctranspose"):
                return any(
                    self.is_index(item) for item in arguments if not isinstance(item, ir.Constant)
                )
            case ir.CallBuiltin(name=name):
                return output in _INDEX_OUTPUTS.get(name, ())
            case ir.Index(base):
                return self.get_web(base) in self.shifted
        return self.get_web(node) in self.shifted

    def is_defined_as_index(self, target: ir.Node) -> bool:
        match self.index.parents.get(target):
            case ir.For(values) | ir.Assign(_, values):
                return self.is_index(values)
            case ir.MultiAssign(targets, value):
                return self.is_index(value, targets.index(target))  # type: ignore[arg-type]
        return False

    def classify_use(self, node: ir.Node) -> str:
        """One of "subscript" if the offset cancels, "value" if it shows, and "neutral"."""
        if not (parent := self.index.parents.get(node)):
            return "value"
        match self.webs.resolve(parent):
            case ir.Index(base) | ir.Content(base) if base is node:
                return self.classify_use(parent)
            case ir.Index(base) | ir.Content(base):
                return "value" if self._is_handle(base) else "subscript"
            case ir.CallBuiltin([_, ir.Constant(1)], _, "minus"):
                return "subscript"
            case ir.CallBuiltin(_, _, "plus" | "minus" | "transpose" | "ctranspose" | "horzcat"):
                return self.classify_use(parent)
            case ir.CallBuiltin(arguments, _, "colon"):
                cancels = arguments[0] is node and self.classify_use(parent) != "value"
                return "subscript" if cancels else "neutral"
            case ir.CallBuiltin(arguments, _, name) if name in COMPARISON_OPERATORS:
                other = arguments[arguments[0] is node]
                is_bound = name not in ("eq", "ne") and not isinstance(other, ir.Index)
                return "neutral" if is_bound or self.is_index(other) else "value"
            case ir.Assign(target) | ir.For(_, target) if web := self.get_web(target):
                is_own = web is self.get_web(_find_variable(node))
                return "value" if web not in self.shifted else "neutral" if is_own else "subscript"
        return "neutral" if is_builtin_call(parent, *_SIZE_QUERIES) else "value"

    def _is_computed(self, target: ir.Node) -> bool:
        statement = self.index.parents.get(target)
        return isinstance(statement, ir.Assign) and is_builtin_call(statement.value, *_ROUNDINGS)

    def _is_handle(self, base: ir.Expression) -> bool:
        web = self.get_web(base)
        values = (self.index.parents.get(target) for target in (web.definitions if web else ()))
        return any(isinstance(getattr(value, "value", None), ir.Closure) for value in values)

    def is_worthwhile(self, web: Web) -> bool:
        if web.stores:
            return False
        uses = Counter(map(self.classify_use, web.reads))
        if not all(map(self.is_defined_as_index, web.definitions)):
            # Each definition then ends in `- 1`, which must save several in subscripts.
            is_computed = all(map(self._is_computed, web.definitions))
            return (
                is_computed and uses["subscript"] > 3 * len(web.definitions) and not uses["value"]
            )
        definitions = [self.index.parents[target] for target in web.definitions]
        if all(isinstance(node, ir.For) for node in definitions):
            return uses["subscript"] >= max(uses["value"], 1)
        is_literal = all(
            isinstance(getattr(node, "value", None), ir.Constant) for node in definitions
        )
        return not is_literal and uses["subscript"] > 0 == uses["value"]


def _find_variable(node: ir.Node) -> ir.Node:
    return next((inner for inner in ir.walk(node) if isinstance(inner, ir.Variable)), node)


def choose_zero_based(webs: Webs, index: FunctionIndex) -> set[Web]:
    """The caller shifts only those that turn out to be integers."""
    candidates = {web for web in webs.get_all() if not (web.is_parameter or web.is_output)}
    chooser = _Chooser(webs, index, candidates)
    while rejected := {web for web in candidates if not chooser.is_worthwhile(web)}:
        candidates -= rejected
    return candidates
