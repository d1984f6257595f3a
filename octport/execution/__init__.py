"""Running ports, and .m files ported on the fly."""

from octport.execution.scripts import load_function, run_script
from octport.execution.tracebacks import describe_error

__all__ = ["describe_error", "load_function", "run_script"]
