% Exercise 5: tell bias from variance with learning curves, and choose lambda on a validation set.

%% The data: one feature and a target, split into training, validation and test sets
data = load('ex5data1.mat');
y = data.y;
m = numel(y);
X = [ones(m, 1), data.X];
Xval = [ones(numel(data.yval), 1), data.Xval];
[J, grad] = linearRegCostFunction(X, y, [1; 1], 1);
printf('Cost at [1; 1] with lambda 1: %f\n', J);
printf('Gradient: %f, %f\n', grad);

%% A straight line underfits: both errors stay high
line_theta = trainLinearReg(X, y, 0);
[error_train, error_val] = learningCurve(X, y, Xval, data.yval, 0);

figure;
plot(1:m, error_train, 1:m, error_val);
legend('Training', 'Validation');
xlabel('Examples');
ylabel('Error');
title('Learning curves of a straight line');

%% A polynomial of degree 8 overfits: a gap opens between the errors
[~, mu, sigma] = featureNormalize(polyFeatures(data.X, 8));
terms = @(x) [ones(numel(x), 1), (polyFeatures(x, 8) - mu) ./ sigma];
X = terms(data.X);
Xval = terms(data.Xval);
theta = trainLinearReg(X, y, 0.001);
[error_train, error_val] = learningCurve(X, y, Xval, data.yval, 0.001);

figure;
plot(1:m, error_train, 1:m, error_val);
legend('Training', 'Validation');
xlabel('Examples');
ylabel('Error');
title('Learning curves of a polynomial');

figure;
x = linspace(min(data.X), max(data.X), 100)';
plot(data.X, y, 'rx', x, line_theta(1) + line_theta(2) * x, 'k--', x, terms(x) * theta, 'b-');
legend('Examples', 'Line', 'Polynomial', 'Location', 'northwest');
xlabel('Feature x');
ylabel('Target y');
title('Two fits');

%% Choose lambda on the validation set, and report the error on the test set
[lambda_vec, error_train, error_val] = validationCurve(X, y, Xval, data.yval);
printf('  lambda    training  validation\n');
printf('%8g %11f %11f\n', [lambda_vec, error_train, error_val]');
lambda = lambda_vec(find(error_val == min(error_val), 1));
theta = trainLinearReg(X, y, lambda);
J = linearRegCostFunction(terms(data.Xtest), data.ytest, theta, 0);
printf('Test error with lambda %g: %f\n', lambda, J);

figure;
plot(lambda_vec, error_train, lambda_vec, error_val);
legend('Training', 'Validation');
xlabel('lambda');
ylabel('Error');
title('Choosing lambda');
