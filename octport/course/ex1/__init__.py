"""Exercise 1: linear regression."""

from octport.course.ex1.computeCost import computeCost
from octport.course.ex1.computeCostMulti import computeCostMulti
from octport.course.ex1.costGrid import costGrid
from octport.course.ex1.featureNormalize import featureNormalize
from octport.course.ex1.gradientDescent import gradientDescent
from octport.course.ex1.gradientDescentMulti import gradientDescentMulti
from octport.course.ex1.normalEqn import normalEqn
from octport.course.ex1.plotData import plotData
from octport.course.ex1.warmUpExercise import warmUpExercise

__all__ = [
    "computeCost",
    "computeCostMulti",
    "costGrid",
    "featureNormalize",
    "gradientDescent",
    "gradientDescentMulti",
    "normalEqn",
    "plotData",
    "warmUpExercise",
]
