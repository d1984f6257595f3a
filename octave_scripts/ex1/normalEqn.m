function theta = normalEqn(X, y)
% Solve the normal equation X'X theta = X'y. X is m x n, y is m x 1 and theta is n x 1.
% When X'X is singular, theta is the shortest of the many solutions.

% pinv(X) equals pinv(X' * X) * X', but keeps the digits that forming X' * X would lose.
theta = pinv(X) * y(:);
end
