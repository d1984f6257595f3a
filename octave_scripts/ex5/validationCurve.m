function [lambda_vec, error_train, error_val] = validationCurve(X, y, Xval, yval)
% The training and validation errors, without the penalty, after training with each of ten lambdas.
% X is m x n, and the three results are 10 x 1.
lambda_vec = [0; 0.001; 0.003; 0.01; 0.03; 0.1; 0.3; 1; 3; 10];
error_train = zeros(10, 1);
error_val = zeros(10, 1);
for i = 1:10
  theta = trainLinearReg(X, y, lambda_vec(i));
  error_train(i) = linearRegCostFunction(X, y, theta, 0);
  error_val(i) = linearRegCostFunction(Xval, yval, theta, 0);
end
end
