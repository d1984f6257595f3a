% Exercise 3, second part: recognise digits with a network that is already trained.

data = load('ex3data1.mat');
weights = load('ex3weights.mat');
p = predict(weights.Theta1, weights.Theta2, data.X);
printf('Training accuracy: %.1f%%\n', 100 * mean(p == data.y));

figure;
displayData(data.X(end, :));
title(sprintf('The network reads this as %d', mod(p(end), 10)));
