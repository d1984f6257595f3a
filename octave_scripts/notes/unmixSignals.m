function S = unmixSignals(X)
% The cocktail party: recover independent signals from as many mixtures of them.
% Whiten X to Z, then turn Z onto the eigenvectors of the mean of |z|^2 z z'. The signals must
% differ in kurtosis. X and S are m x n, with a signal in each column; those of S have variance 1.
centred = X - mean(X, 1);
if rank(centred) < size(X, 2)
  error('unmixSignals: the mixtures must be linearly independent');
end
[U, ~, ~] = svd(centred, 'econ');
Z = U * sqrt(size(X, 1));
[W, ~, ~] = svd((sum(Z .^ 2, 2) .* Z)' * Z);
S = Z * W;

% No method can know a signal's sign, so take the one with which the first mixture has it.
S = S .* (1 - 2 * (centred(:, 1)' * S < 0));
end
