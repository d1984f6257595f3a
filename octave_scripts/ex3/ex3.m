% Exercise 3: recognise digits with one logistic classifier for each.

%% The data: a picture in each row of X, and labels from 1 to 10, where 10 stands for zero
data = load('ex3data1.mat');
X = data.X;
y = data.y;

figure;
displayData(X(1:ceil(numel(y) / 50):end, :));
title('Some of the examples');

%% Train and predict
all_theta = oneVsAll(X, y, max(y), 1);
printf('Cost of the classifier for label 1: %.4f\n', ...
       lrCostFunction(all_theta(1, :)', [ones(numel(y), 1), X], y == 1, 1));
printf('Training accuracy: %.1f%%\n', 100 * mean(predictOneVsAll(all_theta, X) == y));
