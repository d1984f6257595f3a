"""Exercise 4: training a neural network."""

from octport.course.ex2.logisticLoss import logisticLoss
from octport.course.ex2.sigmoid import sigmoid
from octport.course.ex3.displayData import displayData
from octport.course.ex3.predict import predict
from octport.course.ex4.computeNumericalGradient import computeNumericalGradient
from octport.course.ex4.momentumDescent import momentumDescent
from octport.course.ex4.nnCostFunction import nnCostFunction
from octport.course.ex4.randInitializeWeights import randInitializeWeights
from octport.course.ex4.sigmoidGradient import sigmoidGradient

__all__ = [
    "computeNumericalGradient",
    "displayData",
    "logisticLoss",
    "momentumDescent",
    "nnCostFunction",
    "predict",
    "randInitializeWeights",
    "sigmoid",
    "sigmoidGradient",
]
