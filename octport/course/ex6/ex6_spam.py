"""Exercise 6, second part: a spam filter."""

import numpy as np

import octport as oc
from octport.course.ex6.emailFeatures import emailFeatures
from octport.course.ex6.processEmail import processEmail
from octport.course.ex6.svmClassify import svmClassify

# %% An email becomes a vector of zeros and ones
word_indices = processEmail(oc.fileread("emailSample1.txt"))
x = emailFeatures(word_indices)
print(f"Known words in the sample: {len(word_indices)}")
print(f"Features set: {x.sum():g} of {len(x)}")

# %% Train a linear SVM, and label the test set and then the sample
training = oc.load("spamTrain.mat")
testing = oc.load("spamTest.mat")
p = svmClassify(
    training.X @ training.X.T, training.y, 0.1, np.vstack([testing.Xtest, x]) @ training.X.T
)
print(f"Test accuracy: {100 * np.mean(p[:-1] == testing.ytest):.1f}%")
print(f"Label of the sample, where 1 is spam: {p[-1, 0]:g}")
