function [mu, sigma2] = estimateGaussian(X)
% Each feature's mean, and its variance sum((x - mu)^2) / m. X is m x n; mu and sigma2 are n x 1.
mu = mean(X, 1)';
sigma2 = var(X, 1, 1)';
end
