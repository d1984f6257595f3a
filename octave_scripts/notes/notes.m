% Lecture topics that the graded exercises leave out.

rand('state', 1);
m = 30;
x = 4 * rand(m, 1);
y = 1 + 2 * x + 2 * (rand(m, 1) - 0.5);
X = [ones(m, 1), x];

%% When to stop, and how large a step to take
figure;
hold on;
for alpha = [0.003, 0.01, 0.1]
  [theta, J_history] = descendUntilConverged(X, y, [0; 0], alpha);
  printf('alpha %g: stopped after %d steps at cost %f\n', alpha, numel(J_history), J_history(end));
  plot(1:numel(J_history), J_history, 'DisplayName', sprintf('alpha = %g', alpha));
end

% Too large a step overshoots further each time. gradientDescent refuses, so take them by hand.
alpha = 2.04 / max(eig(X' * X / m));
theta = [0; 0];
J_history = zeros(10, 1);
for step = 1:10
  theta = theta - alpha / m * (X' * (X * theta - y));
  J_history(step) = computeCost(X, y, theta);
end
printf('alpha %.2f: the cost rises to %f in 10 steps\n', alpha, J_history(end));
plot(1:10, J_history, 'DisplayName', sprintf('alpha = %.2f diverges', alpha));
legend('show');
xlabel('Step');
ylabel('Cost');
title('Learning rates');

%% All examples for each step, or one
batch_path = [-2, 0];
for step = 1:60
  batch_path = [batch_path; gradientDescent(X, y, batch_path(end, :)', 0.1, 1)'];
end
[theta, stochastic_path] = stochasticDescent(X, y, [-2; 0], 0.05, 4);
printf('Batch descent, 60 passes: %f, %f\n', batch_path(end, :));
printf('Stochastic descent, 4 passes: %f, %f\n', theta);

figure;
intercepts = linspace(-3, 3, 40);
slopes = linspace(-0.5, 4, 40);
plot(batch_path(:, 1), batch_path(:, 2), 'b.-', stochastic_path(:, 1), stochastic_path(:, 2), 'r-');
legend('Batch', 'Stochastic', 'Location', 'southeast');
hold on;
contour(intercepts, slopes, costGrid(X, y, intercepts, slopes), logspace(-0.7, 1.5, 8));
xlabel('\theta_0');
ylabel('\theta_1');
title('Two paths down the same cost');

%% Polynomial regression: the powers of x differ so much in size that they must be scaled
x = linspace(1, 100, m)';
y = 10 * sqrt(x) + 8 * (rand(m, 1) - 0.5);
by_range = [ones(m, 1), rangeNormalize(x .^ (1:3))];
by_deviation = [ones(m, 1), featureNormalize(x .^ (1:3))];
[theta, J_history] = gradientDescent(by_range, y, zeros(4, 1), 0.5, 500);
printf('Cubic, scaled by range: cost %f\n', J_history(end));
[theta, J_history] = gradientDescent(by_deviation, y, zeros(4, 1), 0.5, 500);
printf('Cubic, scaled by standard deviation: cost %f\n', J_history(end));

figure;
plot(x, y, 'rx', x, by_deviation * theta, 'b-');
xlabel('Feature x');
ylabel('Target y');
title('A cubic fitted on scaled features');

%% The same feature twice, in two units, makes X'X singular; the normal equation still answers
X = [ones(m, 1), x, 3.28 * x];
theta = normalEqn(X, y);
printf('X''X has rank %d of 3, and the shortest theta is %f, %f, %f\n', rank(X' * X), theta);

%% The normal equation's work grows with n^3, and that of a step of descent only with n
printf('features  steps  multiplications: descent  normal equation\n');
for n = [2, 20, 200]
  X = rand(1000, n) - 0.5;
  y = X * ones(n, 1);
  [theta, J_history] = descendUntilConverged(X, y, zeros(n, 1), 8, 1e-9);
  printf('%8d %6d %25d %16d\n', n, numel(J_history), numel(J_history) * 2000 * n, ...
         1000 * n ^ 2 + n ^ 3);
end
printf('The two agree to %.3f\n', max(abs(theta - normalEqn(X, y))));

%% The identities from which the normal equation follows
A = rand(3);
B = rand(3);
C = rand(3);
printf('Largest gap in the five trace identities: %f\n', max(traceIdentities(A, B, C)));

%% The cocktail party: two microphones, each of which hears both voices
t = (0:399)' / 400;
voices = [sin(2 * pi * 5 * t) .^ 3, sign(sin(2 * pi * 8 * t + 0.1))];
mixtures = voices * [1, 0.6; 0.7, 1];
separated = unmixSignals(mixtures);
printf('Correlation of each voice with its recovered form: %.3f, %.3f\n', ...
       mean(voices .* separated) ./ std(voices, 1));

figure;
subplot(2, 1, 1);
plot(t, mixtures);
title('What the microphones hear');
subplot(2, 1, 2);
plot(t, separated);
title('Separated again');
