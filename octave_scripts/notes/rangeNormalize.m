function [X_norm, mu, spread] = rangeNormalize(X)
% Mean normalisation by range: X_norm = (X - mu) ./ (max - min), for each column.
% X is m x n; mu and spread are 1 x n. A constant column becomes zeros, with spread 1.
mu = mean(X, 1);
spread = max(X, [], 1) - min(X, [], 1);
constant = spread == 0;
mu(constant) = X(1, constant);
spread(constant) = 1;
X_norm = (X - mu) ./ spread;
end
