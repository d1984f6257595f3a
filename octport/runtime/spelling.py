"""The Python spelling of Octave names. Each rule adds an underscore, so none can collide."""

import keyword
import re
import sys

# What generated code itself relies on.
_RESERVED = frozenset(
    [*keyword.kwlist, *"np oc abs bool complex float globals int len max min range str".split()]
)
# A port of the same name would be imported in place of these.
_IMPORTED = sys.stdlib_module_names | frozenset(
    "click contourpy cycler dateutil fontTools kiwisolver llvmlite matplotlib mpl_toolkits numba "
    "numpy oct2py octport packaging pandas PIL platformdirs psutil pygments pyparsing pytest rich "
    "scipy sitecustomize six sklearn usercustomize conftest".split()
)


def variable_name(name: str) -> str:
    """`lambda` becomes `lambda_`, and so `lambda_` becomes `lambda__`."""
    return name + "_" if name.rstrip("_") in _RESERVED else name


def octave_name(name: str) -> str:
    """The inverse of `variable_name`."""
    return name[:-1] if name.endswith("_") and name.rstrip("_") in _RESERVED else name


def module_name(stem: str) -> str:
    """`time.m` becomes `time_.py`, and `1.1.m` becomes `m_1_1.py`."""
    name = re.sub(r"\W", "_", stem)
    if not name.isidentifier():
        return "m_" + re.sub(r"[^A-Za-z0-9]", "_", name)
    if name != stem:
        return name + "_"  # `a-b.m` may lie beside `a_b.m`
    clashes = name.rstrip("_") in _IMPORTED or keyword.iskeyword(name.rstrip("_"))
    return name + "_" if clashes or name.startswith("__") else name
