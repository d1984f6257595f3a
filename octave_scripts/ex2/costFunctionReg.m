function [J, grad] = costFunctionReg(theta, X, y, lambda)
% The logistic cost plus lambda / (2 m) * |theta(2:end)|^2, and its gradient.
% theta and grad are n x 1, X is m x n and y is m x 1.
m = numel(y);
[J, grad] = costFunction(theta, X, y);
weights = [0; theta(2:end)];  % the bias is not penalised
J = J + lambda / (2 * m) * (weights' * weights);
grad = grad + lambda / m * weights;
end
