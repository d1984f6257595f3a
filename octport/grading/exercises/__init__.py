"""The specifications of the course's graded functions, in the course's order."""

from octport.grading.exercises import ex1, ex2, ex3, ex4, ex5, ex6, ex7, ex8

SPECS = [spec for module in (ex1, ex2, ex3, ex4, ex5, ex6, ex7, ex8) for spec in module.SPECS]
