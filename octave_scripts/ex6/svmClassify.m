function p = svmClassify(K, y, C, K_new)
% Train a support vector machine, and give its labels, 0 or 1, for new examples.
% K is the m x m kernel of the training examples, y is m x 1 with labels 0 and 1, C weighs the
% errors, and K_new is the k x m kernel of new against training examples. p is k x 1.
if C <= 0 || ~isequal(unique(y(:)), [0; 1])
  error('svmClassify: C must be positive, and y must hold the labels 0 and 1');
end
if ~issymmetric(K, 1e-12)
  error('svmClassify: K must be symmetric');
end
s = 2 * y(:) - 1;
w = s .* solveDual((s * s') .* K, s, C);

% The hinge loss is piecewise linear in the intercept, and lowest between these two corners.
corners = sort(s - K * w);
b = mean(corners(sum(y) + [0, 1]));
p = double(K_new * w + b > 1e-4);  % on the boundary, to within the solver's accuracy, counts as 0
end

function a = solveDual(Q, s, C)
% Minimise a' Q a / 2 - sum(a) with s' a = 0 and 0 <= a <= C, by an interior-point method.
% qp solves this too, but changes one bound at a time, which is slow for hundreds of examples.
m = numel(s);
a = C / 2 * ones(m, 1);
room = a;  % C - a
below = ones(m, 1);  % the multipliers of the two bounds, and of the equality
above = ones(m, 1);
b = 0;
for iteration = 1:100
  gap = (a' * below + room' * above) / (2 * m);
  slope = Q * a - 1 + b * s;
  if gap < 1e-12 * C && norm(slope - below + above, Inf) < 1e-7
    return;
  end

  % A Newton step towards the point whose gap is a tenth of this one
  target = gap / 10;
  H = Q + diag(below ./ a + above ./ room + 1e-10);
  scale = sqrt(diag(H));
  R = chol(H ./ (scale * scale'));
  solved = (R \ (R' \ ([target ./ a - target ./ room - slope, s] ./ scale))) ./ scale;
  db = (s' * solved(:, 1) + s' * a) / (s' * solved(:, 2));
  da = solved(:, 1) - db * solved(:, 2);
  dbelow = (target - below .* da) ./ a - below;
  dabove = (target + above .* da) ./ room - above;

  step = 0.99 / max([0.99; -da ./ a; da ./ room; -dbelow ./ below; -dabove ./ above]);
  a = a + step * da;
  room = room - step * da;
  below = below + step * dbelow;
  above = above + step * dabove;
  b = b + step * db;
end
error('svmClassify: the solver did not converge');
end
