function J = costGrid(X, y, intercepts, slopes)
% The cost of every line on a grid: J(i, j) is for theta = [intercepts(j); slopes(i)].
% X is m x 2 and y is m x 1.
J = zeros(numel(slopes), numel(intercepts));
for i = 1:numel(slopes)
  errors = X(:, 1) * intercepts(:)' + X(:, 2) * slopes(i) - y(:);
  J(i, :) = mean(errors .^ 2, 1) / 2;
end
end
