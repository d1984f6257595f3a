function numgrad = computeNumericalGradient(J, theta)
% Estimate the gradient of the function J: entry i is (J(theta + h e_i) - J(theta - h e_i)) / (2 h).
% numgrad has the shape of theta.
h = 1e-4;
numgrad = zeros(size(theta));
for i = 1:numel(theta)
  nudge = zeros(size(theta));
  nudge(i) = h;
  numgrad(i) = (J(theta + nudge) - J(theta - nudge)) / (2 * h);
end
end
