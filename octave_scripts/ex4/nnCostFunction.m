function [J, grad] = nnCostFunction(nn_params, input_layer_size, hidden_layer_size, ...
                                    num_labels, X, y, lambda)
% A two-layer network's cost, and its gradient by backpropagation:
% J = (the sum of every output's logistic loss + lambda / 2 * the sum of squared weights) / m.
% nn_params and grad are [Theta1(:); Theta2(:)], X is m x n and y is m x 1, with labels from 1.
m = size(X, 1);
split = hidden_layer_size * (input_layer_size + 1);
Theta1 = reshape(nn_params(1:split), hidden_layer_size, input_layer_size + 1);
Theta2 = reshape(nn_params(split + 1:end), num_labels, hidden_layer_size + 1);
W1 = Theta1(:, 2:end);  % the weights without the biases, which are not penalised
W2 = Theta2(:, 2:end);
Y = y(:) == 1:num_labels;

% Forward
z2 = X * W1' + Theta1(:, 1)';
a2 = sigmoid(z2);
z3 = a2 * W2' + Theta2(:, 1)';
J = (sum(sum(logisticLoss(z3, Y))) + lambda / 2 * (sum(W1(:) .^ 2) + sum(W2(:) .^ 2))) / m;

% Backward
delta3 = sigmoid(z3) - Y;
delta2 = (delta3 * W2) .* sigmoidGradient(z2);
grad1 = [sum(delta2, 1)', delta2' * X + lambda * W1];
grad2 = [sum(delta3, 1)', delta3' * a2 + lambda * W2];
grad = [grad1(:); grad2(:)] / m;
end
