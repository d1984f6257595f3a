"""Callees come from syntax trees: a name in a string, a comment or a variable is not a call."""

import pytest

from octport.grading.call_graph import CallGraph


def find_callee_names(root, file, function_name):
    callees = CallGraph(root).find_callees(root / file, function_name)
    return {name for path, name in callees if path.name in ("cost.m", "cost.py")}


@pytest.mark.parametrize(
    ("body", "is_called"),
    [
        ("y = cost(x);", True),
        ("printf('%d', 1); y = cost(x);", True),
        ("y = feval('cost', x);", True),
        ("f = @cost; y = f(x);", True),
        ("f = @(t) cost(t); y = f(x);", True),
        ("y = wrapper(x);", True),
        ("y = local(x);\nend\nfunction y = local(x)\ny = cost(x);", True),
        ("y = x;\nend\nfunction y = unused(x)\ny = cost(x);", False),
        ("y = cost(x);\nend\nfunction y = cost(x)\ny = x;", False),
        ("disp('cost'); y = x; % cost(x)", False),
        ("%{\ncost(x)\n%}\ny = x;", False),
        ("cost = x; y = cost(1);", False),
        ("y = x.cost;", False),
        ("y = cost(x", False),
    ],
)
def test_octave_callees(write_files, body, is_called):
    files = {
        "caller.m": f"function y = caller(x)\n{body}\nend\n",
        "wrapper.m": "function y = wrapper(x)\ny = cost(x) + caller(x);\nend\n",
        "cost.m": "function y = cost(x)\ny = x;\nend\n",
    }
    assert bool(find_callee_names(write_files(files), "caller.m", "caller")) == is_called


@pytest.mark.parametrize(
    ("imports", "body", "is_called"),
    [
        ("from ml.cost import compute", "return 5 % 2 + compute(x)", True),
        ("from ml.cost import compute as f", "return map(f, x)", True),
        ("from ml.cost import *", "return compute(x)", True),
        ("from ml import compute", "return compute(x)", True),
        ("from ml import cost", "return cost.compute(x)", True),
        ("from ..cost import compute", "return compute(x)", True),
        ("from .. import cost", "return cost.compute(x)", True),
        ("import ml.cost", "return ml.cost.compute(x)", True),
        ("import ml.cost as module", "return module.compute(x)", True),
        ("", "from ml.cost import compute; return compute(x)", True),
        ("from ml import compute\nwrapper = lambda x: compute(x)", "return wrapper(x)", True),
        ("from ml import compute", "'''Like compute.'''", False),
        ("from ml import compute", "compute = 1; return compute", False),
        ("from ml import compute", "return x.compute()", False),
        ("from scipy import compute", "return compute(x)", False),
        ("def compute(x): ...", "return compute(x)", False),
        ("from ml import compute\ndef compute(x): ...", "return compute(x)", False),
    ],
)
def test_python_callees(write_files, imports, body, is_called):
    files = {
        "ml/__init__.py": "from .cost import compute\n",
        "ml/cost.py": "def compute(x): ...\n",
        "ml/week1/main.py": f"{imports}\ndef caller(x):\n    {body}\n",
    }
    names = find_callee_names(write_files(files), "ml/week1/main.py", "caller")
    assert ("compute" in names) == is_called
