from helpers.maths import logistic


def sigmoid(z):
    return logistic(z)
