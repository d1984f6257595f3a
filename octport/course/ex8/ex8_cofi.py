"""Exercise 8, second part: recommend movies by collaborative filtering."""

import numpy as np

import octport as oc
from octport.course.ex4.momentumDescent import momentumDescent
from octport.course.ex8.cofiCostFunc import cofiCostFunc
from octport.course.ex8.normalizeRatings import normalizeRatings

# %% The cost of given features, on 5 movies, 4 users and 3 features
data = oc.load("ex8_movies.mat")
given = oc.load("ex8_movieParams.mat")
params = np.concatenate([given.X[:5, :3].ravel("F"), given.Theta[:4, :3].ravel("F")])
for lambda_ in [0, 1.5]:
    J = cofiCostFunc(params, data.Y[:5, :4], data.R[:5, :4], 4, 5, 3, lambda_)[0]
    print(f"Cost with lambda {lambda_:g}: {J:f}")

# %% Learn 10 features for every movie and user at once
movies, users = data.Y.shape
Ynorm, Ymean = normalizeRatings(data.Y, data.R)
oc.rand("state", 1)
params, J_history = momentumDescent(
    lambda p: cofiCostFunc(p, Ynorm, data.R, users, movies, 10, 5),
    oc.rand((movies + users) * 10, 1).ravel() - 0.5,
    0.003,
    100,
)
X = params[: movies * 10].reshape(movies, 10, order="F")
Theta = params[movies * 10 :].reshape(users, 10, order="F")
print(f"Cost after training: {J_history[-1]:.2f}")

# %% The best movies that the first user has not seen, among those with a few ratings
predicted = X @ Theta[0] + Ymean
candidates = np.flatnonzero((data.R[:, 0] == 0) & (data.R.sum(axis=1) >= 5)) + 1
for movie in sorted(candidates, key=lambda movie: -predicted[movie - 1])[:5]:
    print(f"Movie {movie}: {predicted[movie - 1]:.1f} stars")

oc.figure()
oc.imagesc(data.Y)
oc.xlabel("User")
oc.ylabel("Movie")
oc.title("Ratings")
