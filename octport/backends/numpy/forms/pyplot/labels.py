"""Titles, axis labels and free text."""

from octport.backends.common import code as py
from octport.backends.numpy.forms.pyplot import arguments as a
from octport.backends.numpy.forms.pyplot.axes import Target, finish, get_tag
from octport.backends.numpy.forms.pyplot.mathtext import emit_label, emit_texts
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Result


def _split_interpreter(call: Call, words: list[a.Word]) -> tuple[str, a.Pairs]:
    pairs = a.split_pairs(call, words)
    interpreter = a.pop_property(pairs, "interpreter")
    return a.get_word(interpreter) if interpreter else "tex", pairs


@form("title", "xlabel", "ylabel", "zlabel")
def emit_axis_label(call: Call) -> Result:
    is_of_colorbar = bool(call.arguments) and get_tag(call.arguments[0]) == "colorbar"
    target = Target(call).prepare()
    if is_of_colorbar:
        target.handle = py.attribute(target.arguments.pop(0).code, "ax")
    if not target.arguments:
        raise a.refuse(call, "no label")
    interpreter, pairs = _split_interpreter(call, a.to_words(target.arguments)[1:])
    label = emit_label(call.context, target.arguments[0], interpreter)
    keywords = a.emit_properties(call, pairs, a.TEXT_PROPERTIES)
    if call.name != "zlabel":
        return finish(call, [target.emit(call.name, label, **keywords)], "text")
    code = target.emit_method("set_zlabel", label, **keywords)
    return finish(call, [code] * target.is_spatial, "text")  # a 2-D axes does not show it


@form("text")
def emit_free_text(call: Call) -> Result:
    target, context = Target(call).prepare(), call.context
    count = 3 if len(target.arguments) % 2 == 0 else 2
    points, _ = a.split_data(call, target.arguments[:count], count)
    label, *words = a.to_words(target.arguments[count:])
    label, (interpreter, pairs) = a.from_word(label), _split_interpreter(call, words)
    units = a.pop_property(pairs, "units")
    keywords = a.emit_properties(call, pairs, a.TEXT_PROPERTIES)
    name, size = "text", 2 + target.is_spatial
    if units and a.get_word(units) != "data":
        if a.get_word(units) != "normalized":
            raise a.refuse(call, "these units")
        keywords["transform"] = py.attribute(target.code, "transAxes")
        name, size = "text2D" if target.is_spatial else name, 2
    emit = target.emit_method if target.is_spatial else target.emit
    padding = [py.integer(0)] * (size - count)
    if all(point.is_scalar for point in points):
        text = emit_label(context, label, interpreter)
        code = emit(name, *(point.code for point in points[:size]), *padding, text, **keywords)
        return finish(call, [code], "text")
    if call.nargout:
        raise a.refuse(call, "an output and several points")
    columns = [a.to_points(point) for point in points[:size]]
    names = [context.create_variable(f"text_{letter}") for letter in "xyz"[: len(columns)]]
    text = (
        emit_label(context, label, interpreter)
        if label.is_text
        else context.create_variable("label")
    )
    if not label.is_text:
        columns.append(emit_texts(context, label, interpreter))
    loop = py.binary(
        "for in",
        py.bare_tuple([*names, *[text] * (not label.is_text)]),
        py.call("zip", *columns, strict=fill("True")),
    )
    context.add_line(loop, "for ", [py.Line("", emit(name, *names, *padding, text, **keywords))])
    return ()
