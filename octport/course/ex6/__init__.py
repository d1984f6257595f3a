"""Exercise 6: support vector machines."""

from octport.course.ex2.plotData import plotData
from octport.course.ex6.dataset3Params import dataset3Params
from octport.course.ex6.emailFeatures import emailFeatures
from octport.course.ex6.gaussianKernel import gaussianKernel
from octport.course.ex6.kernelMatrix import kernelMatrix
from octport.course.ex6.plotBoundary import plotBoundary
from octport.course.ex6.porterStemmer import porterStemmer
from octport.course.ex6.processEmail import processEmail
from octport.course.ex6.svmClassify import svmClassify

__all__ = [
    "dataset3Params",
    "emailFeatures",
    "gaussianKernel",
    "kernelMatrix",
    "plotBoundary",
    "plotData",
    "porterStemmer",
    "processEmail",
    "svmClassify",
]
