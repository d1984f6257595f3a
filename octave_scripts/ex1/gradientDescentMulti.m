function [theta, J_history] = gradientDescentMulti(X, y, theta, alpha, num_iters)
% Descent for several features. Being vectorised, gradientDescent already handles any number.
[theta, J_history] = gradientDescent(X, y, theta, alpha, num_iters);
end
