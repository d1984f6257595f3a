"""What the script that `effects` writes needs in the port's process."""

import pickle
import shutil
import sys
from pathlib import Path
from typing import Any

import octport
from octport.check.functions.handles import bind_handles
from octport.check.functions.port_side import copy_argument, invoke_port, load_port
from octport.check.results import format_count
from octport.check.scripts.values import PYPLOT_HANDLE, is_pyplot_handle


class PortDriver:
    def __init__(self, job_file: str) -> None:
        target, self._calls, self._is_plotting = pickle.loads(Path(job_file).read_bytes())
        self._target = target._replace(file=target.file.absolute(), root=target.root.absolute())

    def call_port(self, index: int) -> tuple[Any, ...]:
        call = self._calls[index]
        args = [copy_argument(arg) for arg in call.convention.convert(call.args)]
        outputs = invoke_port(load_port(self._target), bind_handles(args, call.convention), call)
        output_count = sum(output is not None for output in outputs)
        # A port that plots has no Octave graphics handle to return.
        if len(outputs) != call.nargout or not self._is_plotting and output_count < call.nargout:
            actual = format_count(output_count, "output")
            raise TypeError(f"the port gives {actual} and Octave {call.nargout}")
        return tuple(PYPLOT_HANDLE if is_pyplot_handle(item) else item for item in outputs)

    def copy_file(self, source: str, destination: str) -> None:
        if Path(source).is_file():
            shutil.copyfile(source, destination)

    def close_figures(self) -> None:
        octport.close("all")
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")
