"""Writing figures to files."""

import os
import re
from pathlib import Path

from octport.builtins.effects import Effect
from octport.builtins.registry import builtin
from octport.builtins.rules.base import no_value
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.figures import handles, model
from octport.runtime.figures.model import Node
from octport.runtime.values import Value, to_text
lazy from octport.runtime.figures.render import export

# The file name extension for each device.
DEVICES = {name: name for name in ("png", "jpg", "pdf", "svg", "eps", "ps", "tif", "tiff")}
DEVICES |= {"jpeg": "jpg", "pdfcrop": "pdf", "pdfwrite": "pdf", "pngcairo": "png"}
DEVICES |= {"png16m": "png", "pngalpha": "png"}
DEVICES |= dict.fromkeys(("epsc", "eps2", "epsc2"), "eps") | dict.fromkeys(
    ("psc", "ps2", "psc2"), "ps"
)
# These choose among Octave's ways of drawing, or ask for what we do anyway.
IGNORED_OPTIONS = (
    "-color -painters -opengl -vector -image -svgconvert -tight -loose -portrait -noui"
)


def _write(figure: Node | None, name: str, device: str, who: str, **options: Value) -> None:
    if figure is None and not model.root.children:
        raise OctaveError(f"{who}: no figure to print")
    if not name:
        raise NotSupported("printing to a printer", "give a file name")
    path = Path(os.path.expanduser(name))
    device = device or path.suffix[1:].lower() or ("pdf" if who == "saveas" else "ps")
    if device not in DEVICES:
        raise NotSupported(f'the format "{device}" of {who}', "use png, jpg, pdf, svg or eps")
    if not path.suffix:
        path = path.with_name(f"{path.name}.{DEVICES[device]}")
    if not path.parent.is_dir():
        raise OctaveError(f"{who}: directory {path.parent} does not exist")

    figure = figure or model.root.children[-1]
    export.write(path, export.to_bytes(figure, DEVICES[device], **options))


def _figure(handle: Value, who: str) -> Node:
    if (node := handles.node_of(handle)) is None or node.kind == "root":
        raise OctaveError(f"{who}: first argument H must be a graphics handle")
    return node.figure


@builtin(type_rule=no_value, effects=Effect.GRAPHICS | Effect.WRITES_FILES)
def print_(*args: Value) -> None:
    """Write a figure to a PNG, JPEG, PDF, SVG or EPS file."""
    figure, name, device, dpi, pixels = None, "", "", 150.0, None
    for arg in args:
        if not isinstance(arg, str):
            figure = _figure(arg, "print")
        elif not arg.startswith("-"):
            if name:
                raise OctaveError(f"print: more than one file name: {name} and {arg}")
            name = arg
        elif arg.startswith("-d"):
            device = arg[2:].lower()
        elif re.fullmatch(r"-r\d+", arg):
            dpi = float(arg[2:]) or 96.0
        elif re.fullmatch(r"-f\d+", arg):
            figure = _figure(float(arg[2:]), "print")
        elif size := re.fullmatch(r"-S([1-9]\d*), ?([1-9]\d*)", arg):
            pixels = float(size[1]), float(size[2])
        elif arg not in IGNORED_OPTIONS.split():
            raise NotSupported(f'the option "{arg}" of print')
    if pixels:
        _write(figure, name, device, "print", dpi=96, size=(pixels[0] / 96, pixels[1] / 96))
    else:
        _write(figure, name, device, "print", dpi=dpi)


@builtin(type_rule=no_value, effects=Effect.GRAPHICS | Effect.WRITES_FILES)
def saveas(handle: Value, name: Value, format: Value = "") -> None:
    """Write a figure to a file, in the format that the name's extension says."""
    device = to_text(format, "saveas").lower()
    _write(_figure(handle, "saveas"), to_text(name, "saveas"), device, "saveas")
