function idx = findClosestCentroids(X, centroids)
% For each example, the k that minimises |X(i, :) - centroids(k, :)|^2.
% X is m x n, centroids is K x n and idx is m x 1.
distances = zeros(size(X, 1), size(centroids, 1));
for k = 1:size(centroids, 1)
  distances(:, k) = sum((X - centroids(k, :)) .^ 2, 2);
end
[~, idx] = min(distances, [], 2);
end
