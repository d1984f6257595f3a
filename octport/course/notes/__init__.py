"""Lecture topics that the graded exercises leave out."""

from octport.course.ex1.computeCost import computeCost
from octport.course.ex1.costGrid import costGrid
from octport.course.ex1.featureNormalize import featureNormalize
from octport.course.ex1.gradientDescent import gradientDescent
from octport.course.ex1.normalEqn import normalEqn
from octport.course.ex4.computeNumericalGradient import computeNumericalGradient
from octport.course.notes.descendUntilConverged import descendUntilConverged
from octport.course.notes.rangeNormalize import rangeNormalize
from octport.course.notes.stochasticDescent import stochasticDescent
from octport.course.notes.traceIdentities import traceIdentities
from octport.course.notes.unmixSignals import unmixSignals

__all__ = [
    "computeCost",
    "computeNumericalGradient",
    "costGrid",
    "descendUntilConverged",
    "featureNormalize",
    "gradientDescent",
    "normalEqn",
    "rangeNormalize",
    "stochasticDescent",
    "traceIdentities",
    "unmixSignals",
]
