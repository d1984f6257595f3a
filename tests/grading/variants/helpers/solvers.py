"""What the Python variants share."""

import re
from itertools import product
from pathlib import Path

import numpy as np
lazy from scipy.optimize import minimize
lazy from sklearn.svm import SVC

lazy from octport.course.ex6 import porterStemmer

GRID = list(product([0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30], repeat=2))


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def fit_logistic(X, y, lambda_, method="L-BFGS-B", max_iterations=None):
    X = np.insert(X, 0, 1, 1)

    def compute_cost(theta):
        z, weights = X @ theta, np.r_[0, theta[1:]]
        cost = np.sum(np.logaddexp(0, z) - y * z) + lambda_ * weights @ weights / 2
        return cost / len(y), (X.T @ (sigmoid(z) - y) + lambda_ * weights) / len(y)

    options = {"maxiter": max_iterations} if max_iterations else {}
    return minimize(compute_cost, np.zeros(X.shape[1]), jac=True, method=method, options=options).x


def fit_ridge(X, y, lambda_):
    def compute_cost(theta):
        errors, weights = X @ theta - y, np.r_[0, theta[1:]]
        cost = (errors @ errors + lambda_ * weights @ weights) / 2
        return cost / len(y), (X.T @ errors + lambda_ * weights) / len(y)

    return minimize(compute_cost, np.zeros(X.shape[1]), jac=True, method="CG").x


def score_svm(X, y, Xval, yval, C, sigma):
    return np.mean(SVC(C=C, gamma=0.5 / sigma**2).fit(X, y).predict(Xval) != yval)


def read_vocabulary():
    return Path("vocab.txt").read_text().split()[1::2]


def stem_email(text):
    text = re.sub(r"<.*?>", " ", text.lower())
    patterns = {r"\d+": "number", r"http\S+": "httpaddr", r"\S+@\S+": "emailaddr", r"\$": "dollar"}
    for pattern, replacement in patterns.items():
        text = re.sub(pattern, replacement, text)
    return [porterStemmer(word) for word in re.findall("[a-z]+", text)]
