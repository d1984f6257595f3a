function J = computeCostMulti(X, y, theta)
% The cost for several features. Being vectorised, computeCost already handles any number.
J = computeCost(X, y, theta);
end
