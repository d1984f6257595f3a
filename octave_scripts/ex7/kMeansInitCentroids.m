function centroids = kMeansInitCentroids(X, K)
% K different examples, picked at random. X is m x n and centroids is K x n.
centroids = X(randperm(size(X, 1), K), :);
end
