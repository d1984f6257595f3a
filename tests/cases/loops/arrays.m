% Loops over slices and small vectors, growth, sharing, and errors midway.
rand('state', 1);
X = rand(9, 3); C = X([2 5], :); y = X * [1; 2; 3];
sigmoid = @(z) 1 ./ (1 + exp(-z));
theta = zeros(3, 1); G = zeros(2, 4); W = rand(2, 4); sums = 0; nearest = zeros(1, 9);
for i = 1:9
  theta = theta - 0.1 * X' * (X * theta - y) / 9;
  a = [1; X(i, :)'];
  G = G + sigmoid(W * a) * a';
  sums = sums + X(i, :);
  [d, nearest(i)] = min(sum(bsxfun(@minus, C, X(i, :)) .^ 2, 2));
end
disp(mat2str([theta', G(:)', sums, nearest, d], 10));
row = []; column = []; table = []; late = [];
for k = 1:40
  row(end + 1) = k;
  column = [column; k ^ 2];
  table(k, :) = [k, -k];
  if mod(k, 7) == 0, late(k) = 1; end
  before = row;
  row(1) = -k;
end
printf('%s %g\n', mat2str([size(row), size(column), size(table), size(late)]), before(1));
printf('%g\n', sum(row), sum(column), sum(table(:, 1)), sum(find(late)));
for trial = 1:3
  by_rows = []; by_columns = [];
  for k = 1:trial
    by_rows(end + 1, :) = [k; trial; 0];
    by_columns(:, k + 1) = k;
  end
end
disp([mat2str(by_rows), mat2str(by_columns)]);
a = [1 2 3]; b = [4 5 6]; M = magic(4);
for k = 1:5
  t = a; a = b; b = t;
  a(2) = a(2) + 1;
  M([1 4], :) = M([4 1], :);
  M(2, 2:end) = M(2, 1:end - 1);
  M(M > 14) = k;
  b = fliplr(b) + norm(a, 1) + dot(a, b) / 100 + max(cumsum(a)) + nnz(M == k);
end
disp(mat2str([a, b, M(:)'], 10));
for k = 1:3
  r = 0:k:9;
  members = X(nearest == 1 + mod(k, 2), :);
  centre = mean(members, 1) + sum(X(find(y > 2 + k / 10), :), 1);
end
r
disp(mat2str(centre, 10));
A = rand(30); B = eye(30) + 0;
for k = 1:3, B = A * B / 15; end
printf('%.10f\n', sum(B(:)));
v = zeros(1, 6); source_ = 1:4; count = 0;
try
  for k = 1:6
    v(k) = v(k) + 1; count++;
    v(k) = v(k) + source_(k);
  end
catch
  printf('%s %d %d\n', mat2str(v), count, k);
end

% `+=` in compiled code accepts an operand that fits, and rejects one that would enlarge the target.
function total = accumulate(total, step)
  total = total * 1;
  for k = 1:3
    total += step;
  end
end
disp(accumulate(ones(2), [1 2]));
disp(accumulate([1; 2], [3; 4]));
try, disp(accumulate([1 2], [3; 4])); catch, disp('nonconformant'); end
