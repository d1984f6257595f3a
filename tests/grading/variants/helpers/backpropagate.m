function [J, grad] = backpropagate(A, B, X, Y, lambda)
  m = rows(X);
  X = [ones(m, 1), X];
  H = [ones(m, 1), sigmoid(X * A')];
  P = sigmoid(H * B');
  hidden_error = ((P - Y) * B .* H .* (1 - H))(:, 2:end);
  A(:, 1) = 0;
  B(:, 1) = 0;
  weights = [A(:); B(:)];
  J = (lambda * sumsq(weights) / 2 - sum(vec(Y .* log(P) + (1 - Y) .* log(1 - P)))) / m;
  grad = ([vec(hidden_error' * X); vec((P - Y)' * H)] + lambda * weights) / m;
end
