import octport as oc
from octport.course.arguments import Matrix, shapes


@shapes()
def randInitializeWeights(L_in: int, L_out: int) -> Matrix:
    """Small random weights, uniform between -0.12 and 0.12, so that no two units start alike.

    The result is (L_out, L_in + 1): its first column is for the bias.
    """
    return 0.12 * (2 * oc.rand(L_out, L_in + 1) - 1)
