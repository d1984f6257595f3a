"""A script that runs another script, which reads none of its caller's variables.

params                from params import a, b
"""

from pathlib import PurePath

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import assignments, copies, variables
from octport.backends.numpy.errors import NoStandaloneForm
from octport.backends.numpy.scope import Scope
from octport.backends.numpy.values import TypedExpression
from octport.ir import nodes as ir


def find_called_script(scope: Scope, node: ir.Node) -> ir.Function | None:
    match node:
        case ir.Evaluate(ir.DynamicCall([], _, name)) if name not in scope.function.variables:
            stem = name
        case ir.Evaluate(ir.CallBuiltin([ir.String(path)], _, "run" | "source")):
            stem = str(PurePath(path)).removesuffix(".m")
        case _:
            return None
    module = scope.program.files.modules.get(stem)
    return module.script if module and module is not scope.function.module else None


def _runs_once(scope: Scope, script: ir.Function) -> bool:
    """Whether an import, which Python does not repeat, has the effect of this call."""
    callers = scope.program.workspaces.script_callers
    calls = [node for node in scope.index.nodes if find_called_script(scope, node) is script]
    others = [scope.function, *callers[script]]
    return (
        len(calls) == 1
        and not scope.is_in_loop
        and all(other.is_script and other not in callers for other in others)
    )


def emit_script_call(scope: Scope, script: ir.Function, after: ir.Invalidate | None) -> None:
    """`after` defines the variables that the call assigns."""
    if script.module.functions:
        raise NoStandaloneForm(f"it runs the script {script.name}, which defines functions")
    callee = scope.project.compile_function(script).scope
    defined = scope.observations.defined.get(after, {}) if after else {}
    webs = [scope.webs.get_defined(after, name) for name in sorted(defined) if after]
    webs = [web for web in webs if web.reads or web.stores or web.is_output]
    final = variables.list_final_storages(callee)
    if missing := {web.name for web in webs} - final.keys():
        raise NoStandaloneForm(f"it reads {min(missing)}, which the script {script.name} assigns")
    names = [variables.emit_name(final[web.name], callee) for web in webs]
    is_import = bool(webs) and _runs_once(scope, script)
    run = py.call("runpy.run_module", py.text(script.module.name))
    namespace = scope.create_variable(f"{script.name}_variables")
    if is_import:
        targets = [variables.emit_name(scope.storages[web], scope) for web in webs]
        imported = map(_emit_import, names, targets, strict=True)
        scope.add_line(py.bare_tuple(imported), f"from {script.module.name} import ")
    else:
        scope.add_line(py.assign(namespace, run) if webs else run)
    for web, name in zip(webs, names, strict=True):
        storage, value = scope.storages[web], variables.read_final_storage(callee, final[web.name])
        target = variables.emit_name(storage, scope)
        source = Code("atom", target.text, function=copies.FOREIGN)
        if not is_import:
            source = py.subscript(namespace, py.text(name.text))
        value = TypedExpression(py.substitute(value.code, {name: source}), value.representation)
        if (
            code := assignments.prepare_definition(scope, storage, after, value)
        ) != source or not is_import:
            scope.add_line(py.assign(target, code))


def _emit_import(name: Code, target: Code) -> Code:
    return target if name.text == target.text else py.binary("as", name, target)
