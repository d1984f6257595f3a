% A random walk between two barriers, and a least-squares line through it.
position = 0; path = zeros(200, 1); bounces = 0;
for k = 1:200
  position += 2 * rand() - 0.9;
  if abs(position) > 3
    position /= 2;
    bounces++;
  end
  path(k) = position;
end
X = [ones(200, 1), (1:200)'];
line_fit = pinv(X' * X) * X' * path
high = find(path > 2.5)';
