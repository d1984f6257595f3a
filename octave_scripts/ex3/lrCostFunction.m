function [J, grad] = lrCostFunction(theta, X, y, lambda)
% The mean logistic loss plus lambda / (2 m) * |theta(2:end)|^2, and its gradient.
% theta and grad are n x 1, X is m x n and y is m x 1, with values 0 and 1.
m = numel(y);
z = X * theta;
weights = [0; theta(2:end)];  % the bias is not penalised
J = (sum(logisticLoss(z, y(:))) + lambda / 2 * (weights' * weights)) / m;
grad = (X' * (sigmoid(z) - y(:)) + lambda * weights) / m;
end
