function all_theta = oneVsAll(X, y, num_labels, lambda)
% Train one logistic classifier for each label: row k minimises lrCostFunction for y == k.
% X is m x n, y is m x 1 with values 1 to num_labels, and all_theta is num_labels x (n + 1).
[m, n] = size(X);
X = [ones(m, 1), X];
options = optimset('GradObj', 'on', 'MaxIter', 400, 'TolFun', 1e-8, 'TolX', 1e-8);
all_theta = zeros(num_labels, n + 1);
for label = 1:num_labels
  cost = @(t) lrCostFunction(t, X, y == label, lambda);
  theta = fminunc(cost, zeros(n + 1, 1), options);

  % Each optimiser stops somewhere near the optimum. Newton's method finds the other digits,
  % given a penalty and an example of the label, without which there may be no optimum.
  for step = 1:3 * (lambda > 0 && any(y == label))
    h = sigmoid(X * theta);
    hessian = (X' * (h .* (1 - h) .* X) + lambda * diag([0, ones(1, n)])) / m;
    [~, grad] = cost(theta);
    theta = theta - hessian \ grad;
  end
  all_theta(label, :) = theta;
end
end
