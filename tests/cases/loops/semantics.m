% Value semantics, rollback and degenerate shapes in compiled loops.
1;
function v = bump(v, k)
  v(k) = v(k) + 1;
end
function y = first_after_store(x)
  copy = x; copy(1) = -1;
  y = x(1) + copy(1);
end
function v = push(v, x)
  v = [v, x];
end
function d = slope(y)
  d(1, 1) = y(2);
  d(2, 1) = -y(1);
end
function [low, high] = bounds_of(x, margin)
  if ~exist('margin', 'var'), margin = 0; end
  low = min(x) - margin;
  if nargout > 1, high = max(x) + margin; end
end
function show(varargin)
  disp(strjoin(cellfun(@(x) [class(x) mat2str(x + 0, 17)], varargin, 'UniformOutput', false)));
end
a = [1 2 3]; list = []; total = 0;
for k = 1:3
  b = bump(a, k);
  total += first_after_store(a) + first_after_store(a + k);
  before = list; list = push(list, k); other = push(before, -k);
end
show(a, b, total, before, list, other);
source = [1 2 3];
for k = 1:2, alias = source; part = source(2:3); made = source * k; twin = made; end
alias(1) = 9; part(1) = 8; twin(1) = 7;
show(source, alias, part, made, twin);
x = [1 2]; y = x; k = 0;
do, t = x; x = t; k++; until k == 2
x(1) = 5;
show(x, y, t);
p = [1 2]; q = [3 4];
for k = 1:3, [p, q] = deal(q, p); p(1) += 10; end
show(p, q);
state = [1; 0];
for k = 1:3
  [low, high] = bounds_of(state, 1);
  state = state + 0.5 * slope(state) + bounds_of(state) * (high - low);
end
show(state);
for k = 1:3
  for j = 2:k, end
  if k == 1, never = j; end
  for unused = k:0, end
end
show(never, j, unused);
z = zeros(1, 4);
for k = 1:4
  row = -ones(1, k); column = zeros(k, 1);
  z(k) = 1 / (row * column) + 1 / (-1 * (k - k)) * (k > 9);
  signs(k) = 1 / (row * column);
end
show(z, signs);
for k = 1:4
  if k > 1, change = k ^ 2 - previous; end
  previous = k ^ 2;
  if k == 3, e = 10; end
  seen(k) = e;
end
show(change, seen);
mask = true(1, 4); count = 0; n = 0;
for k = 1:4
  mask(k) = mod(k, 2);
  n += sum(mask) + (count++);
end
show(mask, n, count);
options.rate = 0.5; options.inner.weights = [1 2]; options.name = 'abc'; options.calls = 0;
scale = @(x) x * options.rate; twice = @(f, x) f(f(x)); root = @sqrt; total = 0;
for k = 1:6
  total += twice(scale, k) + options.inner.weights(end) + root(k) + options.calls;
  switch options.name
    case {'x', 'abc'}, total += 1;
    case 'a', total += 100;
  end
  if k == 3, options.calls = 1; options.name = 'a'; end
end
show(total);
value = 1; values = [];
for k = 1:5
  value(end + 1) = k;
  if k == 3, value = 7; end
  values = [values; numel(value), value(1)];
end
show(value, values);
M = reshape(1:12, 3, 4); picked = [];
for k = 1:4
  for index = find(M(1, :) > 3 * k), picked(end + 1) = index; end
  R = reshape(M, [], 2)(k, :);
  if [k > 1, true] & [true, k < 4], M(k, k) = R(2); end
end
show(M, picked, R, index);
text = 'abc'; saved = text;
for k = 1:3, last = text; text(k) = 'z'; letter = text(1); end
show(text, saved, last, letter);
total = 0;
for k = 1:3
  for x = 1:k / 2, total += x; end
  for x = k:-0.3:0, total += x; end
  steps = 0:0.5:k;
end
show(total);
steps
big = 2 ^ 53 - 2;
for k = 1:4, near = k + 9007199254740990 + 1; end
show(near - big);
rand('state', 1); bins = zeros(1, 4);
for k = 1:20, bins(randi(4)) = rand(); end
show(bins);
% The variable of a loop over a row has that row's class.
total = 0;
for flag = [1 5 2 7 9 0 8 8 3] > 2, total += flag; element = flag; end
show(total, class(element));
for level = int8([100 -3 90]), total += 1; element = level * 2; end
show(total, element, class(element));
for level = single([0.1 0.2 0.3]), total += 1; element = level; end
show(total, class(element));
