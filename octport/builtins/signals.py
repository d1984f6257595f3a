"""Filters, convolution, frequency responses and windows."""

import math

import numpy as np
lazy from scipy import signal

from octport.builtins.effects import ALLOCATES, PURE, Effect
from octport.builtins.patterns import Pattern
from octport.builtins.registry import builtin
from octport.builtins.rules.algebra import computed, filtered
from octport.builtins.rules.base import dynamic
from octport.runtime import builtin_index
from octport.runtime.argument_kinds import (
    EMPTY,
    INTEGER,
    NON_FLOAT,
    NON_NUMERIC,
    NULL,
    OTHER_EMPTY,
    TEXT,
    decline_arguments,
    reject_arguments,
)
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.filtering import apply_filter
from octport.runtime.numeric import (
    along,
    flat,
    invalid_call,
    is_omitted,
    is_plain,
    is_row,
    is_vector,
    outputs,
    same_precision,
    split_options,
    to_floating,
    to_fractional,
    to_matrix,
    to_real,
    to_vector,
)
from octport.runtime.values import Array, Value, from_array, to_float, to_int, to_text
from octport.types import value_type as t


@builtin(
    type_rule=filtered,
    effects=ALLOCATES,
    numpy=[
        Pattern(
            "b: vector|scalar, a: vector|scalar, x: vector|matrix float",
            "scipy.signal.lfilter({b}, {a}, {x}, axis={axis})",
            "x",
        ),
        Pattern(
            "b: vector, a: vector|scalar, x: vector float",
            "scipy.signal.lfilter({b}, {a}, {x}, zi=np.zeros(max(len({b}), np.size({a})) - 1))",
            "x, column",
        ),
        Pattern(
            "b: vector, a: vector|scalar, x: vector float, z: 1d",
            "scipy.signal.lfilter({b}, {a}, {x}, zi={z})",
            "x, column",
            example="[1 2 3], 1, [1 5 2], [1; 2]",
        ),
        Pattern(
            "b: vector, a: vector|scalar, x: vector float, z: 1d",
            "scipy.signal.lfilter({b}, {a}, {x}, zi={z})[0]",
            "x",
            example="[1 2 3], 2, [1 5 2], [1; 2]",
        ),
    ],
)
def filter_(
    b: Value, a: Value, x: Value, state: Value = None, dim: Value = None, *, nargout: int = 1
) -> Value:
    """Apply the digital filter b / a along a dimension; also gives its final state."""
    is_simple = state is None and dim is None and nargout == 1 and all(map(is_plain, (b, a, x)))
    if is_simple and 1 in x.shape and min(b.size, a.size, x.size) > 1 and a.item(0):
        delays = np.zeros(max(b.size, a.size) - 1)
        return apply_filter(flat(b), flat(a), x.ravel(), delays)[0].reshape(x.shape)
    reject_arguments("filter", TEXT, b, a, x)
    top, bottom, signal = same_precision(*map(to_floating, (b, a, x)))
    signal, axis = along(signal, dim, "filter")
    if not bottom.size or flat(bottom)[0] == 0:
        raise OctaveError("filter: the first element of A must be nonzero")
    lines = np.moveaxis(signal, axis, 0)
    shape = (max(top.size, bottom.size) - 1, *lines.shape[1:])
    delays = np.zeros(shape, signal.dtype) if is_omitted(state) else to_floating(state)
    if delays.size != math.prod(shape) or not (len(delays) == shape[0] or is_vector(signal)):
        raise OctaveError("filter: first dimension of SI must be max (length (a), length (b)) - 1")
    delays = delays.reshape(shape, order="F")
    if not signal.size:
        return outputs(nargout, signal.copy(), delays.copy())
    result, delays = apply_filter(flat(top), flat(bottom), lines, delays)
    return outputs(nargout, np.moveaxis(result, 0, axis), delays)


def _convolve(a: Array, b: Array, shape: str, who: str) -> Value:
    a, b = same_precision(*(along(x, max(a.ndim, b.ndim), who)[0] for x in (a, b)))
    sizes = list(zip(a.shape, b.shape, strict=True))
    if shape not in ("full", "same", "valid"):
        raise OctaveError(f'{who}: SHAPE type must be "full", "same", or "valid"')
    if not (a.size and b.size):
        return from_array(np.zeros(a.shape if shape == "same" else (0, 0), a.real.dtype))
    if not np.isfinite(b).all():
        # SciPy would multiply these by the zeros that it pads the first array with.
        a, b = b, a
    result = signal.convolve2d(a, b) if a.ndim == 2 else signal.convolve(a, b, method="direct")
    if shape == "same":
        result = result[tuple(slice(n // 2, n // 2 + m) for m, n in sizes)]
    elif shape == "valid":
        result = result[tuple(slice(n - 1, m) for m, n in sizes)]
    return from_array(result)


@builtin(
    type_rule=computed(t.MATRIX, has_options=True),
    effects=PURE,
    numpy=[
        Pattern("A: 2d float, B: 2d", "scipy.signal.convolve2d({A}, {B})", "matrix"),
        Pattern("A: 2d float, B: 2d, 'full'", "scipy.signal.convolve2d({A}, {B})", "matrix"),
        Pattern(
            "A: 2d float, B: 2d, 'same'",
            'scipy.ndimage.convolve({A}, {B}, mode="constant")',
            "matrix",
            example="magic(5), [1 2; 3 5], 'same'",
        ),
        Pattern(
            "A: 2d float, B: 2d, 'valid'",
            'scipy.signal.convolve2d({A}, {B}, mode="valid")',
            "matrix",
            example="magic(5), [1 2; 3 5], 'valid'",
        ),
    ],
)
def conv2(*args: Value) -> Value:
    """Two-dimensional convolution, with a matrix or with a column and a row."""
    shape = args[-1] if args and isinstance(args[-1], str) else None
    arrays = [to_matrix(arg, "conv2") for arg in (args if shape is None else args[:-1])]
    if len(arrays) == 3:
        arrays = [arrays[2], np.outer(*(to_vector(v, "conv2") for v in arrays[:2]))]
    if len(arrays) != 2:
        raise invalid_call("conv2")
    return _convolve(arrays[0], arrays[1], shape or "full", "conv2")


@builtin(type_rule=dynamic, effects=PURE)
def convn(a: Value, b: Value, shape: Value = "full") -> Value:
    """Convolution in any number of dimensions."""
    reject_arguments("convn", TEXT, a, b)
    return _convolve(to_floating(a), to_floating(b), to_text(shape, "convn"), "convn")


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[
        Pattern(
            "B: 2d float, X: 2d",
            "scipy.signal.convolve2d({X}, np.flip({B}))"
            "[len({B}) // 2:, {B}.shape[1] // 2:][:len({X}), :{X}.shape[1]]",
            "matrix",
        )
    ],
)
def filter2(kernel: Value, x: Value, shape: Value = "same") -> Value:
    """Two-dimensional correlation with a kernel."""
    decline_arguments("filter2", EMPTY, kernel)
    decline_arguments("filter2", OTHER_EMPTY, x)
    return conv2(x, to_matrix(kernel, "filter2")[::-1, ::-1], shape)


@builtin(type_rule=dynamic, effects=Effect.GRAPHICS)
def freqz(b: Value, *args: Value, nargout: int = 0) -> Value:
    """Frequency response of the filter b / a, and the frequencies; or a plot of them."""
    numbers, options = split_options(args, "whole half", "freqz")
    a, n, rate = (*numbers, None, None, None)[:3]
    top, bottom = to_vector(b, "freqz"), to_vector(1.0 if is_omitted(a) else a, "freqz")
    period = 2 * math.pi if is_omitted(rate) else to_float(rate, "freqz")
    frequencies = to_real(512 if is_omitted(n) else n, "freqz")
    if frequencies.size == 1:
        is_whole = "whole" in options or (not options and np.iscomplexobj(np.append(top, bottom)))
        count = to_int(frequencies, "freqz")
        steps = np.arange(count if nargout else count + 1)  # a plot includes the upper limit
        frequencies = period * steps[:, None] / (count if is_whole else 2 * count)
    delay = np.exp(-2j * math.pi / period * frequencies)
    delay[frequencies == period / 2] = -1  # exactly, since many filters have a zero there
    response = np.polyval(top[::-1], delay) / np.polyval(bottom[::-1], delay)
    if nargout:
        return outputs(nargout, response, frequencies.copy())
    unit, label = (math.pi, r"Normalized Frequency (\times\pi rad/sample)")
    if not is_omitted(rate):
        unit, label = 1.0, "Frequency (Hz)"
    _plot_response(frequencies.reshape(-1, 1) / unit, response.reshape(-1, 1), label)
    return None


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[Pattern("x: vector|matrix real", "np.unwrap({x}, axis={axis})", "x")],
)
def unwrap(x: Value, tolerance: Value = None, dim: Value = None) -> Value:
    """Remove the jumps of 2 pi from phase angles."""
    decline_arguments("unwrap", NON_NUMERIC | EMPTY, x)
    array, axis = along(to_real(to_fractional(x, "unwrap"), "unwrap"), dim, "unwrap")
    limit = math.pi if is_omitted(tolerance) else abs(to_float(tolerance, "unwrap"))
    return from_array(np.unwrap(array, limit, axis))


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[
        Pattern("x: vector|matrix real", "scipy.signal.detrend({x}, axis=0)", "x"),
        Pattern("x: vector|matrix real, 0", "{x} - np.mean({x}, axis=0)", "x"),
    ],
)
def detrend(x: Value, degree: Value = 1) -> Value:
    """Subtract the best polynomial, by default a line, from each column."""
    reject_arguments("detrend", NON_FLOAT, x, degree)
    array = to_matrix(x, "detrend")
    named = {"constant": 0, "linear": 1}.get(degree) if isinstance(degree, str) else degree
    if named is None:
        raise OctaveError('detrend: P must be "constant", "linear", or a positive integer')
    columns = array.T if is_row(array) else array
    powers = np.vander(np.linspace(-1, 1, len(columns)), to_int(named, "detrend") + 1)
    rest = (columns - powers @ np.linalg.lstsq(powers, columns)[0]).astype(array.dtype)
    return from_array(rest.T if is_row(array) else rest)


def _length(m: Value, who: str) -> int:
    if (length := to_int(m, who)) < 1:
        raise OctaveError(f"{who}: M must be a positive integer")
    return length


def _cosine_window(m: Value, option: Value, weights: tuple[float, ...], who: str) -> Value:
    length = _length(m, who)
    if to_text(option, who) not in ("periodic", "symmetric"):
        raise OctaveError(f'{who}: window type must be either "periodic" or "symmetric"')
    if length == 1:
        return np.float64(1)
    angles = 2 * math.pi * np.arange(length) / (length - (option == "symmetric"))
    return from_array(sum(weight * np.cos(k * angles) for k, weight in enumerate(weights)))


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[Pattern("n: int", "np.hamming({n})", "column", example="6")],
)
def hamming(m: Value, option: Value = "symmetric") -> Value:
    """Hamming window."""
    decline_arguments("hamming", INTEGER, m)
    return _cosine_window(m, option, (0.54, -0.46), "hamming")


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[Pattern("n: int", "np.hanning({n})", "column", example="6")],
)
def hanning(m: Value, option: Value = "symmetric") -> Value:
    """Hann window."""
    decline_arguments("hanning", INTEGER, m)
    return _cosine_window(m, option, (0.5, -0.5), "hanning")


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[Pattern("n: int", "np.blackman({n})", "column", example="6")],
)
def blackman(m: Value, option: Value = "symmetric") -> Value:
    """Blackman window."""
    decline_arguments("blackman", INTEGER, m)
    return _cosine_window(m, option, (0.42, -0.5, 0.08), "blackman")


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[Pattern("n: int", "np.bartlett({n})", "column", example="6")],
)
def bartlett(m: Value) -> Value:
    """Triangular window."""
    decline_arguments("bartlett", INTEGER, m)
    return from_array(np.bartlett(_length(m, "bartlett")))


@builtin(
    type_rule=dynamic,
    effects=PURE,
    numpy=[Pattern("b: vector, x: vector float", "scipy.signal.lfilter({b}, 1, {x})", "x")],
)
def fftfilt(b: Value, x: Value, block: Value = None) -> Value:
    """Apply the FIR filter b; the size of the FFT blocks does not change the result."""
    decline_arguments("fftfilt", TEXT, b)
    reject_arguments("fftfilt", EMPTY, b)
    reject_arguments("fftfilt", NULL, x)
    return filter_(to_vector(b, "fftfilt", "B"), 1.0, x)


def _plot_response(frequencies: Array, response: Array, label: str) -> None:
    curves = {
        "Magnitude (dB)": 20 * np.log10(np.abs(response)),
        "Phase (degrees)": np.degrees(np.unwrap(np.angle(response), axis=0)),
    }
    for place, (name, curve) in enumerate(curves.items(), 1):
        builtin_index.get_attribute("subplot")(2, 1, place)
        builtin_index.get_attribute("plot")(frequencies, curve)
        builtin_index.get_attribute("grid")("on")
        builtin_index.get_attribute("xlabel")(label)
        builtin_index.get_attribute("ylabel")(name)


@builtin(type_rule=dynamic, effects=Effect.GRAPHICS)
def periodogram(
    x: Value, window: Value = None, n: Value = None, rate: Value = None, *, nargout: int = 0
) -> Value:
    """One-sided power spectral density of a real signal, and its frequencies; or their plot."""
    signal = to_vector(x, "periodogram", "X")
    if signal.dtype.kind == "c" or any(isinstance(arg, str) for arg in (window, n, rate)):
        raise NotSupported("periodogram of a complex signal, or with a range")
    weights = np.ones(len(signal)) if is_omitted(window) else to_vector(window, "periodogram")
    if len(weights) != len(signal) or np.iscomplexobj(weights):
        raise OctaveError("periodogram: WIN must be a real vector of the same length as X")
    default = max(256, 1 << (len(signal) - 1).bit_length())
    count = default if is_omitted(n) else to_int(n, "periodogram")
    if count < len(signal):
        raise NotSupported("periodogram with NFFT below the length of the signal")
    period = 2 * math.pi if is_omitted(rate) else to_float(rate, "periodogram")
    power = np.abs(np.fft.rfft(signal * weights, count)) ** 2 / (weights @ weights) / period
    power[1 : (count + 1) // 2] *= 2
    frequencies = np.arange(len(power)) / count * period
    if nargout:
        return outputs(nargout, power, frequencies)
    if is_omitted(rate):
        frequencies, label, unit = (
            frequencies / period,
            "normalized frequency [x pi rad]",
            "rad/sample",
        )
    else:
        label, unit = "frequency [Hz]", "Hz"
    builtin_index.get_attribute("plot")(frequencies, 10 * np.log10(power))
    builtin_index.get_attribute("title")("Periodogram Power Spectral Density Estimate")
    builtin_index.get_attribute("xlabel")(label)
    builtin_index.get_attribute("ylabel")(f"Power density [dB/{unit}]")
    builtin_index.get_attribute("grid")("on")
    return None
