function Z = projectData(X, U, K)
% Each example's coordinates along the first K components. X is m x n, U is n x n and Z is m x K.
Z = X * U(:, 1:K);
end
