function J = computeCost(X, y, theta)
% Half the mean squared error: J = |X theta - y|^2 / (2 m).
% X is m x n, y is m x 1 and theta is n x 1.
m = numel(y);
if size(X, 1) ~= m || size(X, 2) ~= numel(theta)
  error('computeCost: the sizes do not agree: X is %dx%d, y is %dx%d and theta is %dx%d', ...
        size(X), size(y), size(theta));
end
errors = X * theta(:) - y(:);
J = errors' * errors / (2 * m);
end
