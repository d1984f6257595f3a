"""Figures as bytes and files."""

import io
import os
import zlib
from itertools import count
from pathlib import Path

from matplotlib.figure import Figure
from PIL import Image, PngImagePlugin

from octport.runtime.errors import OctaveError
from octport.runtime.figures.model import Node, get_pixels_per_unit
from octport.runtime.figures.render import canvas

DPI = 150.0
_SCREEN_DPI = 96
# The key of the PNG text that marks a file as ours. Its value is a checksum of the pixels.
_MARK = "octport"
# The default stamps the time, so that the same figure would give different files.
_NO_DATE = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


def inches(figure: Node) -> tuple[float, float]:
    """The size of a figure on the screen."""
    across, down = get_pixels_per_unit(figure["units"])
    width, height = figure["position"][2:]
    return max(width * across / _SCREEN_DPI, 0.5), max(height * down / _SCREEN_DPI, 0.5)


def to_bytes(
    figure: Node, format: str, dpi: float = DPI, size: tuple[float, float] | None = None
) -> bytes:
    if size is None and figure["paperpositionmode"] == "manual":
        scale = get_pixels_per_unit(figure["paperunits"])[0] / _SCREEN_DPI
        size = figure["paperposition"][2] * scale, figure["paperposition"][3] * scale
    buffer = io.BytesIO()
    with canvas.style():
        picture = Figure(figsize=size or inches(figure), dpi=dpi)
        try:
            canvas.draw(figure, picture)
            picture.savefig(buffer, format=format, dpi=dpi, metadata=_NO_DATE.get(format))
        except (ValueError, ArithmeticError) as error:
            raise OctaveError(
                f"matplotlib cannot draw figure {figure.handle:g}: {error}"
            ) from error
    return buffer.getvalue()


def write(path: Path, data: bytes) -> None:
    """Write a whole file or nothing."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        try:
            partial.write_bytes(data)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise OctaveError(f"cannot write {path}: {error.strerror}") from None


def save_own(figure: Node, folder: Path, stem: str) -> Path:
    """Save as `stem`.png, or under a nearby name if that is a file that we did not write."""
    image = Image.open(io.BytesIO(to_bytes(figure, "tiff")))
    mark, buffer = PngImagePlugin.PngInfo(), io.BytesIO()
    mark.add_text(_MARK, _checksum(image))
    image.save(buffer, "png", pnginfo=mark, dpi=(DPI, DPI), compress_level=3)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OctaveError(f"cannot make the folder {folder}: {error.strerror}") from None
    names = (folder / (f"{stem}_{n}.png" if n > 1 else f"{stem}.png") for n in count(1))
    path = next(name for name in names if not os.path.lexists(name) or _is_ours(name))
    write(path, buffer.getvalue())
    return path


def _checksum(image: Image.Image) -> str:
    return f"{zlib.crc32(image.tobytes()):08x}"


def _is_ours(path: Path) -> bool:
    """Whether we saved this file and nobody has drawn on it since."""
    try:
        with Image.open(path) as image:
            return _MARK in image.info and image.info[_MARK] == _checksum(image)
    except OSError, ValueError, Image.DecompressionBombError:
        return False
