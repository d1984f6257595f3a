"""Exercise 8: anomalies and recommendations."""

from octport.course.ex4.momentumDescent import momentumDescent
from octport.course.ex8.cofiCostFunc import cofiCostFunc
from octport.course.ex8.estimateGaussian import estimateGaussian
from octport.course.ex8.multivariateGaussian import multivariateGaussian
from octport.course.ex8.normalizeRatings import normalizeRatings
from octport.course.ex8.selectThreshold import selectThreshold

__all__ = [
    "cofiCostFunc",
    "estimateGaussian",
    "momentumDescent",
    "multivariateGaussian",
    "normalizeRatings",
    "selectThreshold",
]
