"""Matrices shown as images."""

from octport.backends.common import code as py
from octport.backends.common.code import Code
from octport.backends.numpy.conversions import to_2d
from octport.backends.numpy.forms.pyplot import arguments as a
from octport.backends.numpy.forms.pyplot.axes import Target, finish
from octport.backends.numpy.forms.pyplot.colors import emit_colormap_keyword
from octport.backends.numpy.forms.pyplot.commands import get_words
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.representation import Shape
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Result, TypedExpression

_COLORMAP_LENGTH = 64
_CLASS_RANGES = {"uint8": (0, 255), "uint16": (0, 65535), "int16": (-32768, 32767)}


def _emit_pixels(pixels: TypedExpression) -> Code:
    if pixels.shape is not Shape.ND or pixels.dtype == "uint8":
        return to_2d(pixels).code
    if pixels.dtype == "uint16":
        return fill("{x} / 65535", x=pixels)
    if pixels.dtype in ("bool", "int"):
        return fill("{x}.astype(float)", x=pixels)
    return pixels.code


def _emit_limits(call: Call, limits: TypedExpression) -> a.Keywords:
    if (items := a.get_items(limits)) is None:
        return {"clim": limits.code}
    return dict(zip(("vmin", "vmax"), items, strict=False))


def _find_later_calls(target: Target, *names: str) -> list[list[str]]:
    """The words of each call to one of `names` on the axes that shows this image."""
    return [
        get_words(call)
        for call in target.figure_analysis.find_calls(*names)
        if any(target.node in axes.drawn for axes in target.figure_analysis.get_axes_before(call))
    ]


def _emit_extent(target: Target, data: list[TypedExpression]) -> a.Keywords:
    """Octave's pixel centres count from 1, which matters once anything else uses coordinates."""
    context = target.context
    is_shared = any(
        target.node in axes.drawn and len(axes.drawn) > 1
        for call in target.figure_analysis.find_calls()
        for axes in target.figure_analysis.get_axes_after(call)
    )
    has_coordinates = _find_later_calls(target, "xlim", "ylim", "xticks", "yticks", "set")
    if len(data) == 1 and not (
        is_shared or has_coordinates or [] in _find_later_calls(target, "axis")
    ):
        return {}
    data[-1] = context.bind(data[-1], "pixels")
    pixels = data[-1] if data[-1].shape is Shape.ND else to_2d(data[-1])
    if len(data) == 1:
        return {"extent": fill("(0.5, {c}.shape[1] + 0.5, {c}.shape[0] + 0.5, 0.5)", c=pixels)}
    x, y = (context.bind(value, name) for value, name in zip(data, "xy", strict=False))
    ends = []
    for value in (x, y):
        items = a.get_items(value) or [
            fill("{v}[0]", v=a.to_points(value)),
            fill("{v}[-1]", v=a.to_points(value)),
        ]
        ends += [items[0], items[-1]]
    return {"extent": py.tuple_of([*ends[:2], ends[3], ends[2]])}


@form("imagesc", "image")
def emit_image(call: Call) -> Result:
    target = Target(call).prepare().require_flat()
    counts = (1, 2, 3, 4) if call.name == "imagesc" else (1, 3)
    data, words = a.split_data(call, target.arguments, *counts)
    limits = _emit_limits(call, data.pop()) if len(data) % 2 == 0 else {}
    keywords = {}
    if data[-1].shape is not Shape.ND:
        if call.name == "image":  # the values index the colour map
            start = int(not data[-1].representation.is_saturating)
            limits = {"vmin": py.integer(start), "vmax": py.integer(start + _COLORMAP_LENGTH - 1)}
        keywords = emit_colormap_keyword(target) | limits
    keywords |= _emit_extent(target, data)
    if not any({"image", "equal"} & set(words) for words in _find_later_calls(target, "axis")):
        keywords["aspect"] = py.text("auto")
    table = a.make_table("visible", alphadata="alpha")
    keywords |= a.emit_properties(call, a.split_pairs(call, words), table)
    return finish(call, [target.emit("imshow", _emit_pixels(data[-1]), **keywords)], "image")


@form("imshow")
def emit_imshow(call: Call) -> Result:
    target = Target(call).prepare().require_flat()
    data, words = a.split_data(call, target.arguments, 1, 2)
    pairs, keywords = a.split_pairs(call, words), {}
    a.pop_property(pairs, "initialmagnification")
    limits = data.pop() if len(data) == 2 else a.pop_property(pairs, "displayrange")
    if pairs or (limits and limits.is_matrix):
        raise a.refuse(call, "a colour map or these options")
    if data[0].shape is not Shape.ND:
        keywords = emit_colormap_keyword(target, "gray")
        if limits is None:
            ends = map(py.integer, _CLASS_RANGES.get(data[0].dtype, (0, 1)))
            keywords |= dict(zip(("vmin", "vmax"), ends, strict=True))
        elif limits.shape is not Shape.EMPTY:
            keywords |= _emit_limits(call, limits)
    keywords |= _emit_extent(target, data)
    image = target.emit("imshow", _emit_pixels(data[0]), **keywords)
    return finish(call, [image, target.emit("axis", py.text("off"))], "image", 0)
