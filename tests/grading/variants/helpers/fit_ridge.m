function theta = fit_ridge(X, y, lambda)
  theta = pinv(X' * X + lambda * diag([0, ones(1, columns(X) - 1)])) * X' * y;
end
