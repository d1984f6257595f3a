% Nearest neighbours: norms of rows, rows appended, and the place of a minimum.
scale = 1;
rand('state', 9);
X = rand(400, 5); labels = 1 + (X(:, 1) + X(:, 2) > 1);
Q = rand(500 * scale, 5);
results = [];
for q = 1:size(Q, 1)
  distances = [];
  for i = 1:size(X, 1)
    distances = [distances, norm(Q(q, :) - X(i, :))];
  end
  [nearest, where] = min(distances);
  results = [results; labels(where), nearest];
end
printf('%.6f\n', mean(results));
