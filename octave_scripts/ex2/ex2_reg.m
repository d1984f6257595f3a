% Exercise 2, second part: a curved boundary from polynomial features, kept smooth by lambda.

%% The data: two features and a label, 0 or 1, in each row
data = load('ex2data2.txt');
y = data(:, 3);
X = mapFeature(data(:, 1), data(:, 2));
printf('Cost at ones with lambda 10: %f\n', costFunctionReg(ones(28, 1), X, y, 10));

%% A small lambda follows the noise, and a large one misses the shape
options = optimset('GradObj', 'on', 'MaxIter', 1000, 'TolFun', 1e-12, 'TolX', 1e-12);
for lambda = [0.001, 1, 10]
  theta = fminunc(@(t) costFunctionReg(t, X, y, lambda), zeros(28, 1), options);
  printf('Training accuracy with lambda %g: %f%%\n', lambda, 100 * mean(predict(theta, X) == y));
  figure;
  plotDecisionBoundary(theta, X, y);
  title(sprintf('lambda = %g', lambda));
end
