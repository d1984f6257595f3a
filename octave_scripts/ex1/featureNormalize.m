function [X_norm, mu, sigma] = featureNormalize(X)
% Give each column mean 0 and standard deviation 1: X_norm = (X - mu) ./ sigma.
% X is m x n; mu and sigma are 1 x n. A constant column becomes zeros, with sigma 1.
mu = mean(X, 1);
sigma = std(X, 0, 1);
constant = all(X == X(1, :), 1);
mu(constant) = X(1, constant);
sigma(constant) = 1;
X_norm = (X - mu) ./ sigma;
end
