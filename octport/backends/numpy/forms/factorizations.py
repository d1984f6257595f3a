"""The factorizations whose outputs SciPy orders or shapes differently."""

from octport.backends.common import code as py
from octport.backends.numpy import conversions
from octport.backends.numpy import representation as r
from octport.backends.numpy.forms import edges, operands
from octport.backends.numpy.forms.operands import make_value, unpack_outputs
from octport.backends.numpy.forms.registry import Call, form
from octport.backends.numpy.templates import fill
from octport.backends.numpy.values import Outputs, Result, TypedExpression


def _get_matrix(call: Call) -> TypedExpression | None:
    matrix = call.arguments[0]
    is_accepted = operands.is_double(matrix) and matrix.shape is not r.Shape.ND
    return conversions.to_2d(conversions.to_number(matrix)) if is_accepted else None


def _get_factor_representation(matrix: TypedExpression) -> r.Representation:
    return r.MATRIX.with_dtype("complex" if matrix.dtype == "complex" else "float")


@form("svd")
def emit_svd(call: Call) -> Result | None:
    if call.nargout < 2 or (matrix := _get_matrix(call)) is None:
        return None
    is_economy = len(call.arguments) > 1
    # The default driver gives other signs.
    options = ', lapack_driver="gesvd"' + ", full_matrices=False" * is_economy
    is_square = is_economy or matrix.type.rows.matches(matrix.type.columns)
    is_square |= edges.is_decided_by_run(call) and matrix.observed.rows.matches(
        matrix.observed.columns
    )
    matrix = matrix if is_square else call.context.bind(matrix, "matrix")
    U, s, Vh = unpack_outputs(call, fill(f"scipy.linalg.svd({{A}}{options})", A=matrix), "U s Vh")
    factor = _get_factor_representation(matrix)
    diagonal = "np.diag({s})" if is_square else "scipy.linalg.diagsvd({s}, *{A}.shape)"
    return [
        TypedExpression(U, factor),
        make_value(diagonal, r.MATRIX, s=s, A=matrix),
        make_value("{Vh}.conj().T" if factor.dtype == "complex" else "{Vh}.T", factor, Vh=Vh),
    ][: call.nargout]


@form("lu")
def emit_lu(call: Call) -> Result | None:
    if call.nargout != 3 or len(call.arguments) != 1 or (matrix := _get_matrix(call)) is None:
        return None
    P, L, U = unpack_outputs(call, fill("scipy.linalg.lu({A})", A=matrix), "permutation L U")
    factor = _get_factor_representation(matrix)
    return [
        TypedExpression(L, factor),
        TypedExpression(U, factor),
        make_value("{P}.T", r.MATRIX, P=P),
    ]


@form("eig")
def emit_eigensystem(call: Call) -> Result | None:
    """Octave sorts the eigenvalues of a symmetric matrix, so it takes a helper to tell."""
    if len(call.arguments) != 1 or call.nargout > 2 or (matrix := _get_matrix(call)) is None:
        return None
    is_complex = matrix.dtype == "complex" or edges.may_be_complex(call)
    dtype = "complex" if is_complex else "float"
    if call.nargout == 2:
        code = fill("octave_compat.eig({A})", A=matrix)
        return Outputs(code, [r.MATRIX.with_dtype(dtype)] * 2)
    if _is_gram_matrix(matrix):
        return make_value("np.linalg.eigvalsh({A})", r.COLUMN, A=matrix)
    return make_value("octave_compat.eigenvalues({A})", r.COLUMN.with_dtype(dtype), A=matrix)


def _is_gram_matrix(matrix: TypedExpression) -> bool:
    code = py.ungroup(matrix.code)
    if code[:2] != ("binary", "@") or matrix.dtype == "complex":
        return False
    left, right = code.parts
    return left == py.attribute(right, "T") or right == py.attribute(left, "T")
