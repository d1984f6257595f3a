function [error_train, error_val] = learningCurve(X, y, Xval, yval, lambda)
% Entry i is the error, without the penalty, after training on the first i examples:
% on those examples, and on the whole validation set. X is m x n, and both results are m x 1.
m = size(X, 1);
error_train = zeros(m, 1);
error_val = zeros(m, 1);
for i = 1:m
  theta = trainLinearReg(X(1:i, :), y(1:i), lambda);
  error_train(i) = linearRegCostFunction(X(1:i, :), y(1:i), theta, 0);
  error_val(i) = linearRegCostFunction(Xval, yval, theta, 0);
end
end
