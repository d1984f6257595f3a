function [centroids, idx] = runkMeans(X, initial_centroids, max_iters)
% Assign each example to its closest centroid and move each centroid to its examples' mean,
% max_iters times. X is m x n, the centroids are K x n, and idx (m x 1) is the last assignment.
centroids = initial_centroids;
idx = zeros(size(X, 1), 1);
for step = 1:max_iters
  idx = findClosestCentroids(X, centroids);
  means = computeCentroids(X, idx, size(centroids, 1));
  centroids(~isnan(means)) = means(~isnan(means));  % one without examples stays where it is
end
end
