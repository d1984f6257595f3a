function K = kernelMatrix(A, B, sigma)
% The Gaussian kernel of every pair of rows: K(i, j) = exp(-|A(i, :) - B(j, :)|^2 / (2 sigma^2)).
% A is m x n, B is k x n and K is m x k.
if size(A, 2) ~= size(B, 2)
  error('kernelMatrix: the sizes do not agree: A is %dx%d and B is %dx%d', size(A), size(B));
end
differences = permute(A, [1, 3, 2]) - permute(B, [3, 1, 2]);
K = exp(-sum(differences .^ 2, 3) / (2 * sigma ^ 2));
end
