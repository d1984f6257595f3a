"""Running a user's Octave or Python code so that it changes nothing outside a scratch copy.

This guards against ordinary coursework, not against hostile code.
"""

lazy from octport.sandbox.copying import find_copy_root
lazy from octport.sandbox.directory import Sandbox
lazy from octport.sandbox.imports import find_package_root, import_file
lazy from octport.sandbox.policy import Violation
lazy from octport.sandbox.worker import Reply, Worker

__all__ = [
    "Reply",
    "Sandbox",
    "Violation",
    "Worker",
    "find_copy_root",
    "find_package_root",
    "import_file",
]
