function p = predict(Theta1, Theta2, X)
% The label, counted from 1, of a network's largest output: [1, sigmoid([1, X] Theta1')] Theta2'.
% Theta1 is h x (n + 1), Theta2 is k x (h + 1), X is m x n and p is m x 1.
bias = ones(size(X, 1), 1);
hidden = sigmoid([bias, X] * Theta1');
[~, p] = max([bias, hidden] * Theta2', [], 2);  % a last sigmoid would not change the order
end
