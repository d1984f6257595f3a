function [theta, theta_path] = stochasticDescent(X, y, theta, alpha, passes)
% Update on one example at a time, in order: theta := theta - alpha (x' theta - y) x.
% X is m x n, y is m x 1 and theta is n x 1. theta_path has the start and each update as rows.
m = numel(y);
start = computeCost(X, y, theta);
theta_path = [theta'; zeros(passes * m, numel(theta))];
for step = 1:passes * m
  i = mod(step - 1, m) + 1;
  theta = theta - alpha * (X(i, :) * theta - y(i)) * X(i, :)';
  theta_path(step + 1, :) = theta;
end

% The cost jitters by design, so only a rise far past the start shows divergence.
if isfinite(start) && ~(computeCost(X, y, theta) <= 100 * (start + mean(y .^ 2)))
  error('stochasticDescent: the cost has grown, so alpha = %g is too large', alpha);
end
end
