function [U, S] = pca(X)
% The principal components: U S U' = X' X / m, where X is m x n with centred columns.
% The columns of U (n x n) are the directions, and the diagonal of S their variances, largest first.
[U, S] = svd(X' * X / size(X, 1));

% Either sign is right and libraries differ, so make each direction's first entry negative.
U = U .* (1 - 2 * (U(1, :) > 0));
end
