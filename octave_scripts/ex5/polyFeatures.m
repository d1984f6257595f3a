function X_poly = polyFeatures(X, p)
% The powers X, X^2, ... X^p as columns. X is m x 1 and X_poly is m x p.
X_poly = X(:) .^ (1:p);
end
