"""The look of an axes: limits, ticks, aspect, grid, box and point of view."""

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy import representation as r
from octport.backends.numpy.context import Context
from octport.backends.numpy.forms.pyplot import arguments as a
from octport.backends.numpy.forms.pyplot.axes import Target, emit_settings, finish
from octport.backends.numpy.forms.pyplot.commands import IMAGES, get_words
from octport.backends.numpy.forms.pyplot.mathtext import emit_texts
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Result, TypedExpression
from octport.ir import nodes as ir
from octport.ir.queries import get_index

_AZIMUTH_OFFSET = -90  # Octave's azimuth starts at the negative y axis, and matplotlib's at x


def _has_image(target: Target) -> bool:
    return any(call.name in IMAGES for axes in target.before for call in axes.drawn)


def _emit_end(code: Code) -> Code:
    """An infinite limit is automatic."""
    return py.NONE if any(part.text in ("np.inf", "math.inf") for part in py.walk(code)) else code


def emit_ends(limits: TypedExpression) -> list[Code]:
    items = a.get_items(limits)
    return [*map(_emit_end, items)] if items else [a.to_points(limits)]


def _emit_axis_option(target: Target, word: str) -> list[Code]:
    match word:
        case "tight":  # matplotlib's "tight" keeps the margins
            return [target.emit("autoscale", tight=py.atom("True"))]
        case "square":
            if target.is_spatial:
                return [target.emit_method("set_box_aspect", fill("(1, 1, 1)"))]
            aspect = {"aspect": py.text("auto")} if any(x.has_aspect for x in target.before) else {}
            return emit_settings(target.code, aspect | {"box_aspect": py.integer(1)})
        case "equal" | "image" if _has_image(target):
            return []  # the image keeps matplotlib's square pixels
        case "equal":  # unlike `plt.axis("equal")`, this keeps the limits
            return [target.emit_method("set_aspect", py.text("equal"))]
        case "on" | "off" | "image" | "auto":
            return [target.emit("axis", py.text(word))]
        case "normal":
            return [target.emit_method("set_aspect", py.text("auto"))]
        case "manual":
            return [target.emit("autoscale", py.atom("False"))]
        case "ij" | "xy":
            return [
                py.method(
                    py.attribute(target.code, "yaxis"), "set_inverted", py.atom(str(word == "ij"))
                )
            ]
        case "auto x" | "auto y" | "autox" | "autoy":
            return [target.emit("autoscale", axis=py.text(word[-1]))]
        case "nolabel":
            return [
                target.emit("tick_params", labelbottom=py.atom("False"), labelleft=py.atom("False"))
            ]
        case "vis3d" | "label" | "tic":
            return []
    raise a.refuse(target.call, f'the option "{word}"')


def _emit_axis_limits(target: Target, limits: TypedExpression) -> list[Code]:
    length = a.get_length(target.context, limits)
    if length is None:  # `plt.axis` raises on any other length
        is_observed = bool(limits.observed.classes)
        length = int(limits.observed.numel.high) if is_observed else 4 + 2 * target.is_spatial
    if length not in (2, 4, 6):
        raise a.refuse(target.call, "these limits")
    if (items := a.get_items(limits)) is None:
        if length == 4 + 2 * target.is_spatial and not _has_image(target):
            return [target.emit("axis", a.to_points(limits))]
        code = target.context.bind(limits, "limits").code
        items = [py.subscript(code, py.integer(index)) for index in range(length)]
    ends = [*map(_emit_end, items)][: 4 + 2 * target.is_spatial]
    if _has_image(target):  # its y axis points down
        ends[2:4] = reversed(ends[2:4])
    if len(ends) == 4 + 2 * target.is_spatial and py.NONE not in ends:
        return [target.emit("axis", py.list_of(ends))]
    return [
        _emit_limit(target, f"{'xyz'[i // 2]}lim", ends[i : i + 2]) for i in range(0, len(ends), 2)
    ]


def _emit_limit(target: Target, name: str, ends: list[Code]) -> Code:
    return target.emit_method("set_zlim", *ends) if name == "zlim" else target.emit(name, *ends)


def emit_limit_query(axes: Code, letter: str) -> TypedExpression:
    """matplotlib's automatic limits have margins, so a line drawn between them would widen them."""
    if letter == "z":
        return TypedExpression(py.call("np.array", py.method(axes, f"get_{letter}lim")), r.ROW)
    return TypedExpression(py.call("octave_compat.get_limits", axes, py.text(letter)), r.ROW)


@form("axis")
def emit_axis(call: Call) -> Result:
    target, statements = Target(call).prepare(), []
    if not target.arguments:
        letters = "xyz" if target.is_spatial else "xy"
        pairs = py.list_of(emit_limit_query(target.code, letter).code for letter in letters)
        return TypedExpression(py.call("np.concatenate", pairs), r.ROW) if call.nargout else ()
    for value in target.arguments:
        if value.is_text:
            statements += _emit_axis_option(target, a.get_word(value))
        else:
            statements += _emit_axis_limits(target, value)
    return finish(call, statements)


@form("xlim", "ylim", "zlim")
def emit_limits(call: Call) -> Result:
    target = Target(call).prepare()
    if call.name == "zlim" and not target.is_spatial:
        return finish(call, [])
    if not target.arguments:
        return emit_limit_query(target.code, call.name[0])
    (limits,) = target.arguments
    if limits.is_text:
        is_automatic = py.atom(str(a.get_word(limits) == "auto"))
        return finish(call, [target.emit("autoscale", is_automatic, axis=py.text(call.name[0]))])
    statements = [_emit_limit(target, call.name, emit_ends(limits))]
    if call.name == "ylim" and _has_image(target):
        statements.append(target.emit_method("invert_yaxis"))
    return finish(call, statements)


def emit_tick_labels(context: Context, labels: TypedExpression) -> Code:
    if labels.is_numeric:
        return a.to_points(labels)
    if labels.text is not None:
        return py.list_of(map(py.text, filter(None, labels.text.split("|"))))
    return emit_texts(context, labels)


def _is_counted_bar_chart(context: Context, call: ir.CallBuiltin) -> bool:
    """Whether the bars are at 1, 2, 3 and so on."""
    is_local = call in get_index(context.function).parents
    match [context.get_definition(node) if is_local else node for node in call.arguments[:1]]:
        case [ir.CallBuiltin([ir.Constant(1), _], _, "colon")]:
            return call.name.startswith("bar")
    has_positions = any(not isinstance(n, ir.String | ir.Constant) for n in call.arguments[1:2])
    return call.name.startswith("bar") and not has_positions


def emit_default_ticks(target: Target, labels: Code) -> Code:
    """Labels without positions need Octave's automatic ticks, which are evident only for bars."""
    plots = [call for axes in target.before for call in axes.drawn]
    if not plots or not all(_is_counted_bar_chart(target.context, plot) for plot in plots):
        raise a.refuse(target.call, "tick labels and automatic ticks")
    count = (
        py.integer(len(labels.parts))
        if labels.kind == "sequence" and all(p.kind != "generator" for p in labels.parts)
        else py.call("len", labels)
    )
    return fill("range(1, {n} + 1)", n=count)


@form("xticks", "yticks", "xticklabels", "yticklabels", "xtickangle", "ytickangle")
def emit_ticks(call: Call) -> Result:
    target, letter = Target(call).prepare(), call.name[0]
    if len(target.arguments) != 1 or call.nargout:
        raise a.refuse(call)
    (value,) = target.arguments
    if call.name.endswith("angle"):
        return finish(call, [target.emit("tick_params", axis=py.text(letter), rotation=value.code)])
    if call.name.endswith("ticks"):
        return finish(call, [target.emit(call.name, a.to_points(a.to_real(value)))])
    labels = emit_tick_labels(call.context, value)
    if has_ticks(target, letter):
        return finish(call, [target.emit_method(f"set_{call.name}", labels)])
    return finish(call, [target.emit(f"{letter}ticks", emit_default_ticks(target, labels), labels)])


def has_ticks(target: Target, letter: str) -> bool:
    """Whether an earlier call evidently set the positions of the ticks."""
    origins = {axes.origin for axes in target.before}
    return any(
        (call.name == f"{letter}ticks" or f"{letter}tick" in get_words(call))
        and not origins.isdisjoint(
            axes.origin for axes in target.figure_analysis.get_axes_after(call)
        )
        for call in target.figure_analysis.find_calls(f"{letter}ticks", "set")
    )


@form("grid", "box")
def emit_switch(call: Call) -> Result:
    target = Target(call).prepare()
    words = [a.get_word(value) for value in target.arguments]
    state = [py.atom(str(words[-1] != "off"))] if words else []
    if call.name == "box":
        spines = fill('{axes}.spines[["top", "right"]].set_visible(False)', axes=target.code)
        return finish(call, [spines] if words == ["off"] and not target.projection else [])
    if "minor" in words:
        return finish(
            call, [target.emit("minorticks_on"), target.emit("grid", *state, which=py.text("both"))]
        )
    return finish(call, [target.emit("grid", *state or [py.atom("True")] * target.is_spatial)])


def _get_ratios(call: Call, ratios: TypedExpression) -> list[Code]:
    items = a.get_items(ratios)
    if not items or len(items) != 3:
        raise a.refuse(call, "ratios that are computed")
    return items


def emit_data_aspect(target: Target, ratios: TypedExpression) -> Code:
    items = _get_ratios(target.call, ratios)
    if len(set(items[: 2 + target.is_spatial])) == 1:
        return target.emit_method("set_aspect", py.text("equal"))
    return target.require_flat().emit_method("set_aspect", py.binary("/", *items[:2]))


@form("daspect", "pbaspect")
def emit_aspect(call: Call) -> Result:
    target = Target(call).prepare()
    (ratios,), _ = a.split_data(call, target.arguments, 1)
    if call.name == "daspect":
        return finish(call, [emit_data_aspect(target, ratios)])
    items = _get_ratios(call, ratios)
    ratio = py.tuple_of(items) if target.is_spatial else py.binary("/", items[1], items[0])
    return finish(call, [target.emit_method("set_box_aspect", ratio)])


@form("view")
def emit_view(call: Call) -> Result:
    target = Target(call).prepare()
    data, _ = a.split_data(call, target.arguments, 1, 2)
    angles = [value.code for value in data] if data[0].is_scalar else a.get_items(data[0])
    if angles == [py.integer(3)]:
        elevation, azimuth = fill("(30, -127.5)").parts
    elif angles == [py.integer(2)]:
        elevation, azimuth = fill("(90, -90)").parts
    elif angles and len(angles) == 2:
        elevation, azimuth = angles[1], py.add_offset(angles[0], _AZIMUTH_OFFSET)
    elif angles and len(angles) == 3:  # a point on the line of sight
        holes = dict(zip("xyz", angles, strict=True))
        elevation = fill("np.degrees(np.arctan2({z}, np.hypot({x}, {y})))", **holes)
        azimuth = fill("np.degrees(np.arctan2({y}, {x}))", **holes)
    else:
        raise a.refuse(call)
    code = target.emit_method("view_init", elev=elevation, azim=azimuth)
    return finish(call, [code] * target.is_spatial)
