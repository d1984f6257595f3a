function X_rec = recoverData(Z, U, K)
% The examples as rebuilt from K components. Z is m x K, U is n x n and X_rec is m x n.
X_rec = Z * U(:, 1:K)';
end
