function [theta, J_history] = gradientDescent(X, y, theta, alpha, num_iters)
% Take num_iters steps of theta := theta - alpha / m * X' (X theta - y).
% X is m x n, y is m x 1 and theta is n x 1. J_history holds the cost after each step.
m = numel(y);
J_history = zeros(num_iters, 1);
J = computeCost(X, y, theta);
rounding = 1e-12 * (J + sum(y .^ 2) / m);
for step = 1:num_iters
  theta(:) = theta(:) - alpha / m * (X' * (X * theta(:) - y(:)));
  J_history(step) = computeCost(X, y, theta);
  if J_history(step) > J + rounding
    error('gradientDescent: the cost rose at step %d, so alpha = %g is too large', step, alpha);
  end
  J = J_history(step);
end
end
