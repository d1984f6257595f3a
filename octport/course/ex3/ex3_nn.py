"""Exercise 3, second part: recognise digits with a network that is already trained."""

import numpy as np

import octport as oc
from octport.course.ex3.displayData import displayData
from octport.course.ex3.predict import predict

data = oc.load("ex3data1.mat")
weights = oc.load("ex3weights.mat")
p = predict(weights.Theta1, weights.Theta2, data.X)
print(f"Training accuracy: {100 * np.mean(p == data.y.ravel()):.1f}%")

oc.figure()
displayData(data.X[-1:])
oc.title(f"The network reads this as {p[-1] % 10}")
