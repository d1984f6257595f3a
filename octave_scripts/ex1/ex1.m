% Exercise 1: fit a straight line by gradient descent.

%% The data: one feature and a target in each row
printf('The warm-up matrix has trace %d\n', trace(warmUpExercise()));
data = load('ex1data1.txt');
y = data(:, 2);
m = numel(y);
X = [ones(m, 1), data(:, 1)];
printf('Examples: %d\n', m);
printf('Cost at theta = [0; 0]: %f\n', computeCost(X, y, [0; 0]));
printf('Cost at theta = [-1; 2]: %f\n', computeCost(X, y, [-1; 2]));

%% Gradient descent
alpha = min(0.01, m / sum(X(:) .^ 2));  % a feature with large values needs smaller steps
[theta, J_history] = gradientDescent(X, y, [0; 0], alpha, 1500);
best = normalEqn(X, y);
printf('Theta after 1500 steps with alpha %g: %f, %f\n', alpha, theta);
printf('Theta from the normal equation: %f, %f\n', best);
printf('Their costs: %f, %f\n', J_history(end), computeCostMulti(X, y, best));

figure;
plotData(X(:, 2), y);
hold on;
plot(X(:, 2), X * theta, 'b-');
legend('Examples', 'Fit', 'Location', 'northwest');
title('Data and fit');

%% The cost of every line nearby
reach = 2 * abs(best) + std(y, 1) / max(abs(X(:)));
intercepts = linspace(best(1) - reach(1), best(1) + reach(1), 60);
slopes = linspace(best(2) - reach(2), best(2) + reach(2), 60);
J_grid = costGrid(X, y, intercepts, slopes);

figure;
surf(intercepts, slopes, J_grid);
xlabel('\theta_0');
ylabel('\theta_1');
zlabel('Cost');
title('Cost surface');

%% The way down
theta_path = [0; 0];
for steps = [1, 2, 5, 20, 100, 250, 500, 1000, 1500]
  theta_path = [theta_path, gradientDescent(X, y, [0; 0], alpha, steps)];
end

figure;
contour(intercepts, slopes, J_grid, min(J_grid(:)) + max(J_grid(:)) * logspace(-3, -0.5, 8));
hold on;
plot(theta_path(1, :), theta_path(2, :), 'r.-');
plot(best(1), best(2), 'kx');
xlabel('\theta_0');
ylabel('\theta_1');
title('Cost contours and the path of descent');

figure;
plot(1:1500, J_history);
xlabel('Step');
ylabel('Cost');
title('Convergence');
