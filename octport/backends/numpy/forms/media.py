"""Image and audio files, and conversions of images."""

from pathlib import Path

lazy from PIL import Image

from octport.backends.common import code as py
from octport.backends.numpy import conversions
from octport.backends.numpy import representation as r
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.forms.tables import locate_file
from octport.backends.numpy.forms.text_arguments import make_statement
from octport.backends.numpy.representation import Kind, Representation, Shape
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Outputs, Result, TypedExpression

_LARGEST_PIXELS = {"uint8": 255, "uint16": 65535}


def _get_image_mode(file: Path | None) -> str | None:
    try:
        return Image.open(file).mode if file else None
    except OSError:
        return None


@form("imread")
def emit_imread(call: Call) -> Result | None:
    expected: Representation | None = call.expected[0]
    if len(call.arguments) != 1 or not (path := call.arguments[0]).is_text or call.nargout > 1:
        return None
    if not expected or expected.kind is not Kind.NUMERIC or expected.dtype not in ("uint8", "bool"):
        return None
    image = py.call("PIL.Image.open", path.code)
    mode = _get_image_mode(locate_file(call.context, path))
    # Octave gives the alpha channel separately, and one plane for a grey image.
    accepted = ("RGB",) if expected.shape is Shape.ND else ("L", "P", "1")
    if mode not in accepted:
        image = py.method(image, "convert", py.text(accepted[0]))
    pixels = py.call("np.array", image)
    shape = Shape.ND if expected.shape is Shape.ND else Shape.MATRIX
    code = fill("{x} > 0", x=pixels) if expected.dtype == "bool" else pixels
    return TypedExpression(code, expected.with_shape(shape))


@form("imwrite")
def emit_imwrite(call: Call) -> Result | None:
    if len(call.arguments) != 2 or not call.arguments[1].is_text:
        return None
    image, path = call.arguments
    if image.shape not in (Shape.MATRIX, Shape.ND) or image.dtype not in ("uint8", "bool", "float"):
        return None
    pixels = image.code
    if image.dtype == "float":
        pixels = fill("np.rint(np.clip({x}, 0, 1) * 255).astype(np.uint8)", x=image)
    return make_statement(fill("PIL.Image.fromarray({x}).save({path})", x=pixels, path=path))


@form("im2double")
def emit_im2double(call: Call) -> Result | None:
    image, *options = call.arguments
    if options or not image.is_numeric:
        return None
    if largest := _LARGEST_PIXELS.get(image.dtype):
        return conversions.replace(image, fill("{x} / {n}", x=image, n=largest), dtype="float")
    return None if image.representation.is_saturating else conversions.to_dtype(image, "float")


@form("rgb2gray")
def emit_rgb2gray(call: Call) -> Result | None:
    (image,) = call.arguments
    if image.shape is not Shape.ND or image.dtype not in ("float", *_LARGEST_PIXELS):
        return None
    code = fill("{x} @ [0.298936, 0.587043, 0.114021]", x=image)
    if image.dtype != "float":
        code = conversions.cast_array(py.call("np.rint", code), image.dtype)
    return TypedExpression(code, image.representation.with_shape(Shape.MATRIX))


@form("rgb2hsv", "hsv2rgb")
def emit_color_conversion(call: Call) -> Result | None:
    (image,) = call.arguments
    if image.dtype not in ("float", "int", *_LARGEST_PIXELS):
        return None
    largest = _LARGEST_PIXELS.get(image.dtype)
    colors = fill("{x} / {n}", x=image, n=largest) if largest else image.code
    code = py.call(f"matplotlib.colors.{call.name.replace('2', '_to_')}", colors)
    return TypedExpression(code, r.make_numeric(image.shape))


@form("audioread")
def emit_audioread(call: Call) -> Result | None:
    expected = call.expected[0]
    if len(call.arguments) != 1 or not expected or expected.dtype != "float":
        return None
    code = py.call("octave_compat.audioread", call.arguments[0].code)
    samples = r.MATRIX if expected.shape is Shape.MATRIX else r.COLUMN
    return Outputs(code, [samples, r.INT])


@form("audiowrite")
def emit_audiowrite(call: Call) -> Result | None:
    if len(call.arguments) != 3 or call.arguments[1].dtype not in ("float", "int"):
        return None
    return make_statement(
        py.call("octave_compat.audiowrite", *(value.code for value in call.arguments))
    )
