function [J, grad] = linearRegCostFunction(X, y, theta, lambda)
% J = (|X theta - y|^2 + lambda |theta(2:end)|^2) / (2 m), and its gradient.
% X is m x n, y is m x 1, and theta and grad are n x 1.
m = numel(y);
errors = X * theta - y(:);
weights = [0; theta(2:end)];  % the bias is not penalised
J = (errors' * errors + lambda * (weights' * weights)) / (2 * m);
grad = (X' * errors + lambda * weights) / m;
end
