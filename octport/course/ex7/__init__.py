"""Exercise 7: K-means and principal components."""

from octport.course.ex1.featureNormalize import featureNormalize
from octport.course.ex3.displayData import displayData
from octport.course.ex7.computeCentroids import computeCentroids
from octport.course.ex7.findClosestCentroids import findClosestCentroids
from octport.course.ex7.kMeansInitCentroids import kMeansInitCentroids
from octport.course.ex7.pca import pca
from octport.course.ex7.projectData import projectData
from octport.course.ex7.recoverData import recoverData
from octport.course.ex7.runkMeans import runkMeans

__all__ = [
    "computeCentroids",
    "displayData",
    "featureNormalize",
    "findClosestCentroids",
    "kMeansInitCentroids",
    "pca",
    "projectData",
    "recoverData",
    "runkMeans",
]
