"""The code of each tier, for the .m files that one file reaches. Only a cache miss imports this."""

import zlib
from collections.abc import Sequence
from pathlib import Path
from types import CodeType

from octport.analysis.type_table import Callee
from octport.backends.common import code as py
from octport.backends.common import printer
from octport.backends.common.code import Line
from octport.backends.llvm import interface
from octport.backends.python import closures, layout
from octport.backends.python.context import get_python_name
from octport.backends.python.emitter import Emitter
from octport.backends.python.modules import emit_module
from octport.backends.python.policy import Signature
from octport.execution import hooks
from octport.execution.hook_emitter import HookEmitter
from octport.execution.hooks import Artifact, Site
from octport.execution.key_types import convert_argument, get_key_type
from octport.execution.speculating_emitter import SpeculatingEmitter, SpeculatingPolicy
from octport.execution.type_keys import Keys, resolve_handle
from octport.frontend.program import allow_deep_recursion, load_program
from octport.ir import nodes as ir
from octport.runtime.errors import LOOP_RESULTS
from octport.runtime.spelling import module_name, variable_name
from octport.types.value_type import ValueType
lazy from octport.backends.llvm.compiler import compile_loop
lazy from octport.backends.llvm.inputs import KernelPlan

_STEPS = {"up": 1, "down": -1, "loop": None}


class Compiler:
    def __init__(self, root: Path, encoding: str | None) -> None:
        self.program = load_program(root.parent, [root.stem], encoding)
        with allow_deep_recursion():
            self.policy = SpeculatingPolicy(self.program)

    def has_module(self, path: Path) -> bool:
        return self.program.has_read(path.stem)

    def translate_module(self, path: Path) -> Artifact:
        """Tier 0. Raises `SourceError` if the file has no translation."""
        self.policy.hooks = []
        module = emit_module(self.policy, path.stem, HookEmitter)
        imports = {
            module_name(stem): str(self.program.files.paths[stem]) for stem in module.imports
        }
        code = compile(module.text, f"<tier 0 of {path}>", "exec", dont_inherit=True)
        return Artifact(code, module.source_lines, self.policy.hooks, imports)

    def specialize(self, kind: str, site: Site, keys: Keys) -> Artifact:
        """Tier 1: the code of one Python function."""
        emitters = {
            "function": self._emit_function,
            "closure": self._emit_closure,
            "loop": self._emit_loop,
        }
        self.policy.hooks, self.policy.single_output_closure = [], None
        with allow_deep_recursion():
            name, parameters, body = emitters[kind](site, keys)
            header = py.call("variant", *map(py.atom, parameters))
            # Code that defines a function stays in tier 0, so there is none to emit.
            lines = layout.finish_lines(
                [Line("def ", header, body, site[1])],
                None,  # type: ignore[arg-type]
            )
            rows = list(printer.render(lines))
        text = "".join(f"{row}\n" for row, _ in rows)
        file_name = f"<tier 1 of the {kind} at {site[0]}:{site[1]}, {zlib.crc32(text.encode()):x}>"
        constants = compile(text, file_name, "exec", dont_inherit=True).co_consts
        (code,) = (constant for constant in constants if isinstance(constant, CodeType))
        return Artifact(
            code.replace(co_name=name), [line for _, line in rows], self.policy.hooks, {}
        )

    def _get_types(self, keys: Keys) -> list[ValueType]:
        return [get_key_type(key, self.policy.functions.get) for key in keys]

    def _create_emitter(
        self, callee: Callee, keys: Keys, names: Sequence[str], nargout: int | None
    ) -> tuple[SpeculatingEmitter, list[Line]]:
        """Also the lines that convert the variables `names`, the captured and then the passed."""
        function = callee.function
        types = self._get_types(keys[len(callee.captured) :])
        while types and not types[-1].classes:  # parameters that were not passed
            types.pop()
        table = self.policy.inference.infer_types(callee, types, nargout)
        unannotated = [None] * len(function.parameters)
        emitter = SpeculatingEmitter(self.policy, table, Signature(unannotated, unannotated))
        conversions = []
        for name, key in zip(names, keys, strict=False):
            lvalue = py.atom(variable_name(name))
            code, emitter.environment[name] = convert_argument(key, lvalue)
            if code != lvalue and name != "~":
                conversions.append(Line("", py.assign(lvalue, code), None, function.line))
        return emitter, conversions

    def _emit_function(self, site: Site, keys: Keys) -> tuple[str, list[str], list[Line]]:
        function, _ = self.policy.functions[site]
        emitter, conversions = self._create_emitter(
            Callee(function), keys, function.parameters, None
        )
        parameters = closures.get_parameter_names(function)
        if function.is_variadic or function.uses_nargout:
            parameters += ["*varargin" if function.is_variadic else "*"]
        parameters += ["nargout"] * function.uses_nargout
        body = [*conversions, *Emitter.emit_function(emitter).lines]
        return get_python_name(function, function.module), parameters, body

    def _emit_closure(self, site: Site, keys: Keys) -> tuple[str, list[str], list[Line]]:
        function, captured = self.policy.functions[site]
        if len(keys) != len(captured) + len(function.parameters):
            raise interface.UnsupportedError("a call with another number of arguments")
        callee = Callee(function, tuple(zip(captured, self._get_types(keys), strict=False)))
        emitter, conversions = self._create_emitter(callee, keys, captured + function.parameters, 1)
        self.policy.single_output_closure = function
        emitter.emit_return(function.body[0].value)  # type: ignore[attr-defined]
        targets = py.list_of(py.atom(variable_name(name)) for name in captured)
        unpacking = Line(
            "", py.assign(targets, py.atom("_handle.captured_values")), None, function.line
        )
        parameters = ["_handle", *closures.get_parameter_names(function)]
        return "<lambda>", parameters, [unpacking, *conversions, *emitter.lines]

    def _emit_loop(self, site: Site, keys: Keys) -> tuple[str, list[str], list[Line]]:
        """It runs the given values, or a number of iterations, and fills a dict at any exit."""
        function, loop = self.policy.loops[site]
        outline = self.policy.get_outline(site, _STEPS[keys[0]])
        is_counted = not isinstance(loop, ir.For)
        keys = keys[1 + is_counted :]
        emitter, conversions = self._create_emitter(Callee(outline), keys, outline.parameters, None)
        emitter.is_outlined_loop = True
        emitter.move_to(outline.body[0])
        emitter.emit_loop(outline.body[0])  # type: ignore[arg-type]
        if is_counted:
            iterations = py.binary("for in", py.atom("_iteration"), py.atom("range(_count)"))
            emitter.lines[-1] = emitter.lines[-1]._replace(keyword="for ", code=iterations)
        emitter.add_line(None, "else", [Line("return ", py.integer(hooks.EXHAUSTED))])
        emitter.add_line(py.integer(hooks.EXITED), "return ")
        unset = sorted(outline.variables.difference(outline.parameters, outline.storage_classes))
        body = [Line("", py.assign(py.atom(variable_name(name)), py.NONE)) for name in unset]
        stores = [
            Line(
                "",
                py.assign(
                    py.subscript(py.atom(LOOP_RESULTS), py.text(name)), py.atom(variable_name(name))
                ),
            )
            for name in outline.outputs
        ]
        body += [*conversions, Line("try", None, emitter.lines), Line("finally", None, stores)]
        parameters = [
            LOOP_RESULTS,
            *["_count"] * is_counted,
            *closures.get_parameter_names(outline),
        ]
        name = "<module>" if function.is_script else get_python_name(function, function.module)
        return name, parameters, body

    def compile_loop(
        self, site: Site, variables: interface.Variables, remaining: interface.LoopValues
    ) -> KernelPlan:
        """Tier 2."""
        with allow_deep_recursion():
            outline, find_function = self.policy.get_outline(site), self.policy.functions.get
            return compile_loop(outline, variables, remaining, resolve_handle, find_function)  # type: ignore[arg-type]
