"""Exercise 3: several classes, and a first neural network."""

from octport.course.ex2.logisticLoss import logisticLoss
from octport.course.ex2.sigmoid import sigmoid
from octport.course.ex3.displayData import displayData
from octport.course.ex3.lrCostFunction import lrCostFunction
from octport.course.ex3.oneVsAll import oneVsAll
from octport.course.ex3.predict import predict
from octport.course.ex3.predictOneVsAll import predictOneVsAll

__all__ = [
    "displayData",
    "logisticLoss",
    "lrCostFunction",
    "oneVsAll",
    "predict",
    "predictOneVsAll",
    "sigmoid",
]
