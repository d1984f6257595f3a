import importlib
import sys

import pytest

from octport.backends.python.modules import create_port_policy, emit_module
from octport.runtime import functions


@pytest.fixture
def port(tmp_path, monkeypatch):
    """`port(name=source, ..., demo=script)` ports the files and returns the first function."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(functions, "is_quiet", False)
    module_names = []

    def port_sources(**sources):
        for name, source in sources.items():
            (tmp_path / f"{name}.m").write_text(source)
        program = create_port_policy(tmp_path)
        for name in sources:
            (tmp_path / f"{name}.py").write_text(emit_module(program, name).text)
        module_names.extend(sources)
        importlib.invalidate_caches()
        return getattr(importlib.import_module(module_names[0]), module_names[0])

    yield port_sources
    for name in module_names:
        sys.modules.pop(name, None)
