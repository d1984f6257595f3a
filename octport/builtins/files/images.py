"""`imread` and `imwrite`, on Pillow."""

import io
import os
import struct
import zlib
from typing import Any

import numpy as np
lazy from PIL import Image

from octport.builtins.effects import Effect
from octport.builtins.registry import builtin
from octport.builtins.rules.base import no_value, returns
from octport.runtime import disk
from octport.runtime.calls import select_outputs
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.strings import is_char
from octport.runtime.values import (
    Array,
    Value,
    cast,
    from_array,
    to_array,
    to_int,
    to_numeric,
    to_text,
)
from octport.types import value_type as t

_FORMATS = {"png": "PNG", "jpg": "JPEG", "jpeg": "JPEG", "bmp": "BMP", "gif": "GIF"}
_FORMATS |= {"tif": "TIFF", "tiff": "TIFF", "pbm": "PPM", "pgm": "PPM", "ppm": "PPM"}
_FULL_CHROMA_QUALITY = 90  # from which Octave does not subsample the colours of a JPEG
_PNG_DEPTH = slice(24, 26)  # the bits in a sample, and the kind of colour


@builtin(type_rule=returns(t.make_elements(t.NUMERIC & ~t.CHAR)), effects=Effect.READS_FILES)
def imread(file: Value, *args: Value, nargout: int = 1) -> Value:
    """Read an image, and its colour map and transparency."""
    path = disk.find(disk.to_path(file, "imread"))
    if len(args) > 1 or (args and not is_char(args[0])):
        raise NotSupported("imread with a frame or options")
    if "://" in path:
        raise NotSupported("imread of a URL", "download the file first")
    if args and not os.path.isfile(path):
        path = disk.find(f"{path}.{args[0]}")
    if not os.path.isfile(path):
        raise OctaveError(f"imread: unable to find file '{path}'")
    data = disk.read_bytes(path, "imread")
    try:
        image = Image.open(io.BytesIO(data), formats=sorted(set(_FORMATS.values())))
        image.load()
    except Exception as error:  # Pillow's decoders raise many kinds
        kinds = ", ".join(_FORMATS)
        raise OctaveError(f"imread: '{path}' is damaged, or is none of {kinds}") from error
    if image.format == "PNG" and data[_PNG_DEPTH] in (b"\x10\2", b"\x10\4", b"\x10\6"):
        pixels, colours = _deep_png(data, image), np.zeros((0, 0))
    else:
        pixels, colours = _pixels(image)
    alpha: Array = np.zeros((0, 0))
    if pixels.ndim == 3 and pixels.shape[2] in (2, 4) and image.mode != "CMYK":
        pixels, alpha = pixels[..., :-1], pixels[..., -1]
    # Octave gives the smallest form that holds the picture: one plane if grey, logical if pure.
    if image.format != "PNG" and pixels.ndim == 3 and (pixels == pixels[..., :1]).all():
        pixels = pixels[..., 0]
    levels = colours.take(np.unique(pixels), 0, mode="clip") * 255 if colours.size else pixels
    if pixels.dtype == np.uint8 and all(((a == 0) | (a == 255)).all() for a in (levels, alpha)):
        pixels, alpha = pixels > 0, alpha > 0 if alpha.size else alpha
    return select_outputs((from_array(pixels), colours, from_array(alpha)), nargout)


def _pixels(image: Any) -> tuple[Array, Array]:
    """The samples or indices of an image, and its colour map."""
    if image.format == "PNG" and image.mode == "P" and "transparency" in image.info:
        image = image.convert("RGBA")
    elif image.mode == "L" and image.format in ("BMP", "GIF"):
        image = image.convert("P")
    if image.mode == "P":
        return np.array(image), np.reshape(image.getpalette() or [], (-1, 3)) / 255
    if image.mode.startswith("I"):
        return np.array(image).astype(np.uint16), np.zeros((0, 0))
    if image.mode not in ("1", "L", "LA", "RGB", "RGBA", "CMYK"):
        raise NotSupported(f"imread of an image of kind {image.mode}")
    pixels = np.array(image)
    return pixels.view(np.uint8) > 0 if image.mode == "1" else pixels, np.zeros((0, 0))


def _deep_png(data: bytes, image: Any) -> Array:
    """16-bit colour, which Octave writes for doubles. Pillow keeps one byte of each sample."""
    if data[_PNG_DEPTH] == b"\x10\4":
        raise NotSupported("imread of 16-bit grey with transparency")
    again: Any = Image.open(io.BytesIO(data))
    again.tile = [tile._replace(args=f"{image.mode};16L") for tile in again.tile]
    return np.array(image).astype(np.uint16) << 8 | np.array(again)


@builtin(type_rule=no_value, effects=Effect.WRITES_FILES)
def imwrite(image: Value, *args: Value) -> None:
    """Write an image, or indices and a colour map, in the format of the file's extension."""
    rest, pixels = list(args), to_array(image)
    colours = rest.pop(0) if rest and isinstance(rest[0], np.ndarray) else None
    if not rest or not pixels.size or pixels.shape[2:] not in ((), (3,)):
        raise OctaveError("imwrite: an image of 1 or 3 planes and a file name are needed")
    path = disk.to_path(rest.pop(0), "imwrite")
    extension = to_text(rest.pop(0), "imwrite") if len(rest) % 2 else os.path.splitext(path)[1][1:]
    if (form := _FORMATS.get(extension.lower())) is None:
        raise NotSupported(f"imwrite in the format '{extension}'", f"use {', '.join(_FORMATS)}")
    options = {}
    for name, value in zip(rest[::2], rest[1::2], strict=True):
        if to_text(name, "imwrite").lower() != "quality":
            raise NotSupported(f"imwrite with the option '{name}'")
        options["quality"] = to_int(value, "imwrite")
        if options["quality"] >= _FULL_CHROMA_QUALITY:
            options["subsampling"] = 0
    if pixels.dtype.kind != "f" and pixels.dtype not in (bool, np.uint8, np.uint16):
        raise OctaveError("imwrite: the image must be logical, uint8, uint16, single or double")
    if colours is not None:
        if pixels.ndim > 2 or colours.shape[1:] != (3,) or len(colours) > 256:
            raise NotSupported("imwrite with other than one plane and up to 256 colours")
        picture = Image.fromarray(cast(to_numeric(pixels) - (pixels.dtype.kind == "f"), "uint8"))
        picture.putpalette(cast(colours * 255, "uint8").tobytes())
        picture = picture.convert("RGB") if form in ("JPEG", "PPM") else picture
    else:
        pixels = (
            cast(pixels.astype(float) * 65535, "uint16") if pixels.dtype.kind == "f" else pixels
        )
        if pixels.dtype == np.uint16 and form == "PNG":
            return disk.replace_file(path, _deep_png_parts(pixels), "imwrite")
        if pixels.dtype == np.uint16 and form in ("TIFF", "PPM"):
            if pixels.ndim > 2:
                raise NotSupported(f"imwrite of 16-bit colour as {form}", "use PNG, or uint8")
        elif pixels.dtype != np.uint8:
            pixels = (pixels * 255 if pixels.dtype == bool else pixels // 257).astype(np.uint8)
        picture = Image.fromarray(np.ascontiguousarray(pixels))
    encoded = io.BytesIO()
    picture.save(encoded, form, **(options if form == "JPEG" else {}))
    return disk.replace_file(path, [encoded.getvalue()], "imwrite")


def _deep_png_parts(pixels: Array) -> list[bytes]:
    """A 16-bit PNG, which Pillow cannot write in colour."""
    height, width = pixels.shape[:2]
    rows = b"".join(b"\0" + row.astype(">u2").tobytes() for row in pixels)
    header = struct.pack(">IIBB3x", width, height, 16, 2 if pixels.ndim == 3 else 0)
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows), b"IEND")
    framed = [struct.pack(f">I{len(c)}sI", len(c) - 4, c, zlib.crc32(c)) for c in chunks]
    return [b"\x89PNG\r\n\x1a\n", *framed]
