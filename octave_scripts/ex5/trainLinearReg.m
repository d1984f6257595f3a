function theta = trainLinearReg(X, y, lambda)
% The theta that minimises linearRegCostFunction. X is m x n, y is m x 1 and theta is n x 1.
% The penalty is the squared error of n - 1 made-up examples, so least squares finds it exactly.
if lambda < 0
  error('trainLinearReg: lambda must not be negative');
end
n = size(X, 2);
penalty = sqrt(lambda) * [zeros(n - 1, 1), eye(n - 1)];
theta = pinv([X; penalty]) * [y(:); zeros(n - 1, 1)];
end
