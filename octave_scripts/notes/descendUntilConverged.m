function [theta, J_history] = descendUntilConverged(X, y, theta, alpha, tolerance = 1e-3)
% Gradient descent that stops at the first step that lowers the cost by less than tolerance.
% X is m x n, y is m x 1 and theta is n x 1. J_history holds the cost after each step.
if ~(tolerance > 0)
  error('descendUntilConverged: tolerance must be positive');
end
J_history = zeros(0, 1);
J = computeCost(X, y, theta);
for step = 1:100000
  previous = J;
  [theta, J] = gradientDescent(X, y, theta, alpha, 1);
  J_history(step, 1) = J;
  if ~(previous - J >= tolerance)
    return;
  end
end
error('descendUntilConverged: the cost is still falling after 100000 steps');
end
