"""Calling real Octave from Python. Importing this starts nothing."""

from octport.bridge.errors import CallError, OctaveCrashed, OctaveNotFound, OctaveTimeout
from octport.bridge.locate import find_octave, require_octave
from octport.bridge.session import Call, Octave, Outcome
from octport.bridge.tagged import FunctionHandle, Opaque

__all__ = [
    "Call",
    "CallError",
    "FunctionHandle",
    "Octave",
    "OctaveCrashed",
    "OctaveNotFound",
    "OctaveTimeout",
    "Opaque",
    "Outcome",
    "find_octave",
    "require_octave",
]
