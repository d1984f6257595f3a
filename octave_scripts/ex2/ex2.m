% Exercise 2: separate two classes with a straight line, by logistic regression.

%% The data: two features and a label, 0 or 1, in each row
data = load('ex2data1.txt');
y = data(:, 3);
X = [ones(numel(y), 1), data(:, 1:2)];
[J, grad] = costFunction(zeros(3, 1), X, y);
printf('Cost at zero: %f\n', J);
printf('Gradient at zero: %f, %f, %f\n', grad);

%% Leave the descent to a library
options = optimset('GradObj', 'on', 'MaxIter', 400, 'TolFun', 1e-12, 'TolX', 1e-12);
[theta, J] = fminunc(@(t) costFunction(t, X, y), zeros(3, 1), options);
printf('Cost at the optimum: %f\n', J);
printf('Theta: %.3f, %.3f, %.3f\n', theta);
printf('Training accuracy: %f%%\n', 100 * mean(predict(theta, X) == y));

figure;
plotDecisionBoundary(theta, X, y);
title('A linear decision boundary');
