import numpy as np

from octport.course.arguments import Vector, shapes


@shapes(yval="m", pval="m")
def selectThreshold(yval: Vector, pval: Vector) -> tuple[float, float]:
    """The first of 1,001 evenly spaced thresholds for which pval < epsilon has the best F1.

    F1 = 2 * hits / (flagged + anomalies). yval is (m,), with 1 for an anomaly, and pval is (m,).
    """
    epsilons = np.minimum(pval.min() + np.arange(1001) * (np.ptp(pval) / 1000), pval.max())
    flagged = pval < epsilons[:, None]
    anomalies = yval == 1
    hits = np.sum(flagged & anomalies, axis=1)
    F1 = 2 * hits / np.maximum(flagged.sum(axis=1) + anomalies.sum(), 1)
    return epsilons[F1.argmax()], F1.max()
