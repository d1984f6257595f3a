% Exercise 4: train a neural network on digits by backpropagation.

%% The cost of weights that are already trained
data = load('ex4data1.mat');
weights = load('ex4weights.mat');
X = data.X;
y = data.y;
n = size(X, 2);
hidden = size(weights.Theta1, 1);
labels = size(weights.Theta2, 1);
params = [weights.Theta1(:); weights.Theta2(:)];
for lambda = [0, 1]
  printf('Cost with lambda %g: %f\n', lambda, ...
         nnCostFunction(params, n, hidden, labels, X, y, lambda));
end

%% Check backpropagation against finite differences, on a tiny network
rand('state', 1);
params = rand(17, 1) - 0.5;
X_tiny = rand(4, 2);
tiny_cost = @(p) nnCostFunction(p, 2, 3, 2, X_tiny, [1; 2; 2; 1], 3);
[J, grad] = tiny_cost(params);
printf('Entries of the gradient that finite differences confirm: %d of 17\n', ...
       sum(abs(computeNumericalGradient(tiny_cost, params) - grad) < 1e-8));

%% Train from random weights
Theta1 = randInitializeWeights(n, hidden);
Theta2 = randInitializeWeights(hidden, labels);
[params, J_history] = momentumDescent(@(p) nnCostFunction(p, n, hidden, labels, X, y, 1), ...
                                      [Theta1(:); Theta2(:)], 0.2, 400);
Theta1 = reshape(params(1:numel(Theta1)), size(Theta1));
Theta2 = reshape(params(numel(Theta1) + 1:end), size(Theta2));
printf('Cost after training: %.4f\n', J_history(end));
printf('Training accuracy: %.1f%%\n', 100 * mean(predict(Theta1, Theta2, X) == y));

figure;
plot(1:400, J_history);
xlabel('Step');
ylabel('Cost');
title('Training');

figure;
displayData(Theta1(:, 2:end));
title('What each hidden unit looks for');
