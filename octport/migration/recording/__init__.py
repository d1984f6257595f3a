"""Running a program to see its types, which seed the standalone back end."""

from octport.migration.recording.recorder import Recorder, record_in_process
from octport.migration.recording.results import (
    CallSample,
    RecordedHandle,
    Recording,
    ScriptOutcome,
    Status,
)
from octport.migration.recording.sandboxed import record_program

__all__ = [
    "CallSample",
    "RecordedHandle",
    "Recorder",
    "Recording",
    "ScriptOutcome",
    "Status",
    "record_in_process",
    "record_program",
]
