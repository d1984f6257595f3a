"""Exercise 5: bias and variance."""

from octport.course.ex1.featureNormalize import featureNormalize
from octport.course.ex5.learningCurve import learningCurve
from octport.course.ex5.linearRegCostFunction import linearRegCostFunction
from octport.course.ex5.polyFeatures import polyFeatures
from octport.course.ex5.trainLinearReg import trainLinearReg
from octport.course.ex5.validationCurve import validationCurve

__all__ = [
    "featureNormalize",
    "learningCurve",
    "linearRegCostFunction",
    "polyFeatures",
    "trainLinearReg",
    "validationCurve",
]
