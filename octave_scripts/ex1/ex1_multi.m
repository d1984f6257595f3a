% Exercise 1, second part: several features, by gradient descent and by the normal equation.

%% The data: the features and then the target in each row
data = load('ex1data2.txt');
features = data(:, 1:end - 1);
y = data(:, end);
[m, n] = size(features);
printf('Examples: %d, features: %d\n', m, n);

%% Gradient descent on normalised features, at three rates
[X_norm, mu, sigma] = featureNormalize(features);
X = [ones(m, 1), X_norm];

figure;
hold on;
for alpha = [0.06, 0.2, 0.6] / n  % with n normalised features, any alpha below 2 / n converges
  [theta, J_history] = gradientDescentMulti(X, y, zeros(n + 1, 1), alpha, 400);
  plot(1:50, J_history(1:50), 'DisplayName', sprintf('alpha = %g', alpha));
end
legend('show');
xlabel('Step');
ylabel('Cost');
title('Convergence');
printf('Theta after 400 steps, for normalised features:\n');
printf('  %f\n', theta);

%% The normal equation needs neither scaling nor a rate
best = normalEqn([ones(m, 1), features], y);
printf('Theta from the normal equation, for raw features:\n');
printf('  %f\n', best);

%% A new example is normalised with the training set's mu and sigma
query = features(1, :);
printf('Prediction for the first example: %.2f by descent, %.2f by the normal equation\n', ...
       [1, (query - mu) ./ sigma] * theta, [1, query] * best);
