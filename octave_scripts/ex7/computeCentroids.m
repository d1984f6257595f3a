function centroids = computeCentroids(X, idx, K)
% Row k is the mean of the examples with idx == k, or NaN if there are none.
% X is m x n, idx is m x 1 and centroids is K x n.
members = double(idx(:) == 1:K);
centroids = (members' * X) ./ sum(members, 1)';
end
