function plotDecisionBoundary(theta, X, y)
% Draw the examples and the curve on which X theta = 0.
% X is m x 3 (ones and two features), or m x 28 as made by mapFeature.
plotData(X(:, 2:3), y);
u = linspace(min(X(:, 2)), max(X(:, 2)), 40);
v = linspace(min(X(:, 3)), max(X(:, 3)), 40);
[U, V] = meshgrid(u, v);
terms = mapFeature(U(:), V(:));
z = terms(:, 1:numel(theta)) * theta;
hold on;
contour(u, v, reshape(z, size(U)), [0, 0], 'LineColor', 'b');
hold off;
end
