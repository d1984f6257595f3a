function [theta, J_history] = momentumDescent(cost, theta, alpha, num_iters)
% Descend with momentum: v := 0.9 v - alpha grad; theta := theta + v.
% [J, grad] = cost(theta), where theta is n x 1. J_history holds the cost before each step.
% fminunc keeps an n x n matrix, which is too large for thousands of parameters.
velocity = zeros(size(theta));
J_history = zeros(num_iters, 1);
for step = 1:num_iters
  [J_history(step), grad] = cost(theta);
  velocity = 0.9 * velocity - alpha * grad;
  theta = theta + velocity;
end
end
