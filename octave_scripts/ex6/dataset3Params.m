function [C, sigma] = dataset3Params(X, y, Xval, yval)
% The C and sigma whose Gaussian SVM makes the fewest errors on the validation set.
% X is m x n and y is m x 1. Of equally good pairs, the one with the smallest sigma and C wins.
choices = [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30];
errors = zeros(8, 8);
for j = 1:8
  K = kernelMatrix(X, X, choices(j));
  K_val = kernelMatrix(Xval, X, choices(j));
  for i = 1:8
    errors(i, j) = sum(svmClassify(K, y, choices(i), K_val) ~= yval(:));
  end
end
[i, j] = find(errors == min(errors(:)), 1);
C = choices(i);
sigma = choices(j);
end
