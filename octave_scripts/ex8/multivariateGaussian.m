function p = multivariateGaussian(X, mu, Sigma2)
% The density exp(-(x - mu)' inv(Sigma2) (x - mu) / 2) / sqrt(det(2 pi Sigma2)) of each example.
% X is m x n, mu has n entries and p is m x 1. Sigma2 is n x n, or a vector of n variances.
if isvector(Sigma2)
  Sigma2 = diag(Sigma2);
end
R = chol(Sigma2);  % R' * R = Sigma2
Z = (X - mu(:)') / R;
p = exp(-sum(Z .^ 2, 2) / 2 - sum(log(sqrt(2 * pi) * diag(R))));
end
