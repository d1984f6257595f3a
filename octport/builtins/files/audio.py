"""`audioread` and `audiowrite` of WAV files, on SciPy."""

import io
import struct
import warnings

import numpy as np
lazy from scipy.io import wavfile

from octport.builtins.effects import Effect
from octport.builtins.registry import builtin
from octport.builtins.rules.base import dynamic, no_value
from octport.runtime import disk
from octport.runtime.errors import NotSupported, OctaveError
from octport.runtime.numeric import is_row, outputs, split_options, to_real
from octport.runtime.values import Array, Value, class_of, to_int, to_numeric, to_text

_ADVICE = "convert the file to WAV"
_SAMPLE_TYPES = {8: "uint8", 16: "int16", 32: "float32"}


def _to_unit_range(samples: Array) -> Array:
    if samples.dtype.kind == "f":
        return samples.astype(float)
    half = 2.0 ** (8 * samples.itemsize - 1)
    return samples / half - (samples.dtype.kind == "u")


@builtin(type_rule=dynamic, effects=Effect.READS_FILES)
def audioread(file: Value, *args: Value, nargout: int = 1) -> Value:
    """The samples of a WAV file, with a column for each channel, and their rate."""
    path = disk.to_path(file, "audioread")
    ranges, options = split_options(args, "double native", "audioread")
    data = disk.read_bytes(path, "audioread")
    try:
        with warnings.catch_warnings(action="ignore", category=wavfile.WavFileWarning):
            rate, samples = wavfile.read(io.BytesIO(data))
    except ValueError, ZeroDivisionError, UnboundLocalError, struct.error:
        raise NotSupported(f"audioread of '{path}', which is not plain WAV,", _ADVICE) from None
    samples = samples[:, None] if samples.ndim == 1 else samples
    if ranges:
        ends = to_real(ranges[0], "audioread").ravel()
        ends = np.where(ends == np.inf, len(samples), ends)
        if ends.size != 2 or (ends % 1).any() or not 1 <= ends[0] <= ends[1] <= len(samples):
            raise OctaveError("audioread: invalid RANGE")
        samples = samples[int(ends[0]) - 1 : int(ends[1])]
    if "native" in options and samples.itemsize > 2:
        raise NotSupported('audioread with "native" of more than 16 bits')
    return outputs(
        nargout, samples.copy() if "native" in options else _to_unit_range(samples), rate
    )


@builtin(type_rule=no_value, effects=Effect.WRITES_FILES)
def audiowrite(file: Value, signal: Value, rate: Value, *options: Value) -> None:
    """Write samples between -1 and 1 to a WAV file, with 8, 16 or 32 BitsPerSample."""
    path, bits = disk.to_path(file, "audiowrite"), 16
    if not path.lower().endswith(".wav"):
        raise NotSupported(f"audiowrite of '{path}'", "give a name that ends in .wav")
    if len(options) % 2:
        raise OctaveError("audiowrite: invalid number of arguments")
    for name, value in zip(options[::2], options[1::2], strict=True):
        if to_text(name, "audiowrite").lower() != "bitspersample":
            raise NotSupported(f"audiowrite with the option '{name}'")
        if (bits := to_int(value, "audiowrite")) not in _SAMPLE_TYPES:
            raise NotSupported(f"audiowrite with {bits} bits", "use 8, 16 or 32")
    if (per_second := to_int(rate, "audiowrite")) <= 0:
        raise OctaveError("audiowrite: sample rate FS must be a positive scalar integer")
    if class_of(signal) not in ("double", "single", "logical", "uint8", "int16", "int32"):
        raise OctaveError(f"audiowrite: wrong type argument '{class_of(signal)}'")
    samples = _to_unit_range(to_numeric(signal).real).clip(-1, 1)
    samples = samples.T if is_row(samples) else samples
    if bits < 32:
        half = 2 ** (bits - 1)
        samples = np.floor(np.nan_to_num(samples) * half).clip(max=half - 1) + half * (bits == 8)
    wavfile.write(buffer := io.BytesIO(), per_second, samples.astype(_SAMPLE_TYPES[bits]))
    disk.replace_file(path, [buffer.getvalue()], "audiowrite")
