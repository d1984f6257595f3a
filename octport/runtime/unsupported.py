"""Why a function that Octave has, or a toolbox has, is missing here."""

import os
from functools import cache

from octport.runtime.errors import NotSupported

OUT_OF_SCOPE = {
    "sparse matrices are out of scope; use full matrices": (
        "sparse speye spdiags spones sprand sprandn sprandsym spalloc spconvert spfun spparms "
        "nzmax svds ichol ilu"
    ),
    "calls to the shell are out of scope; use Python's subprocess module": (
        "system unix dos shell_cmd popen popen2 pclose exec fork perl python"
    ),
    "calls to the network are out of scope; download the file first": (
        "urlread urlwrite webread webwrite web ftp"
    ),
    "playing and recording sound are out of scope; use audiowrite and audioread": (
        "sound soundsc record audioplayer audiorecorder"
    ),
    "movies are out of scope; save each frame with print": "getframe movie im2frame frame2im",
    "the profiler is out of scope; run the port under python -m cProfile": (
        "profshow profexplore profexport"
    ),
    "toolboxes are out of scope; SciPy or SymPy has its equivalent": (
        "sym syms vpa solve dsolve laplace ilaplace simplify subs tf ss bode step impulse "
        "rlocus lsim butter cheby1 fir1 xcorr findpeaks spectrogram normpdf normcdf norminv "
        "normrnd binopdf tcdf tinv chi2cdf kmeans pdist regress randsample xlsread xlswrite "
        "imresize imfilter imrotate im2col fspecial fmincon linprog quadprog lsqcurvefit"
    ),
}


@cache
def _read_octave_functions() -> frozenset[str]:
    """Octave's function names; those that it does not have built in end in ".m"."""
    with open(
        os.path.join(os.path.dirname(__file__), "octave_functions.txt"), encoding="ascii"
    ) as file:
        return frozenset(file.read().split())


def is_in_octave(name: str) -> bool:
    return name in _read_octave_functions() or is_m_file(name)


def is_m_file(name: str) -> bool:
    return name + ".m" in _read_octave_functions()


def make_unsupported_error(name: str) -> NotSupported | None:
    """The error for calling `name`, which is not a builtin here; None if the name is unknown."""
    for reason, names in OUT_OF_SCOPE.items():
        if name in names.split():
            return NotSupported(name, reason)
    return NotSupported(name, "call it in Octave through oc.Octave") if is_in_octave(name) else None
