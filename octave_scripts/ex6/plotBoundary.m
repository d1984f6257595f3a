function plotBoundary(X, y, C, sigma)
% Draw the examples and an SVM's boundary. X is m x 2 and y is m x 1.
% The kernel is Gaussian with width sigma, or linear when sigma is 0.
u = linspace(min(X(:, 1)), max(X(:, 1)), 80);
v = linspace(min(X(:, 2)), max(X(:, 2)), 80);
[U, V] = meshgrid(u, v);
points = [U(:), V(:)];
if sigma == 0
  p = svmClassify(X * X', y, C, points * X');
else
  p = svmClassify(kernelMatrix(X, X, sigma), y, C, kernelMatrix(points, X, sigma));
end
plotData(X, y);
hold on;
contour(u, v, reshape(p, size(U)), [0.5, 0.5], 'LineColor', 'b');
hold off;
end
