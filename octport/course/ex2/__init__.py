"""Exercise 2: logistic regression."""

from octport.course.ex2.costFunction import costFunction
from octport.course.ex2.costFunctionReg import costFunctionReg
from octport.course.ex2.logisticLoss import logisticLoss
from octport.course.ex2.mapFeature import mapFeature
from octport.course.ex2.plotData import plotData
from octport.course.ex2.plotDecisionBoundary import plotDecisionBoundary
from octport.course.ex2.predict import predict
from octport.course.ex2.sigmoid import sigmoid

__all__ = [
    "costFunction",
    "costFunctionReg",
    "logisticLoss",
    "mapFeature",
    "plotData",
    "plotDecisionBoundary",
    "predict",
    "sigmoid",
]
