% Code whose types, control flow or errors change while it is hot.
1;
function r = first_above(v, limit)
  r = -1;
  for k = 1:numel(v)
    for j = 1:2
      if v(k) * j > limit, r = k; return; end
    end
  end
  r = 0;
end
function r = fib(n)
  if n < 2, r = n; else r = fib(n - 1) + fib(n - 2); end
end
function r = descend(n)
  if n == 0, error('deep:end', 'bottom'); end
  r = 1 + descend(n - 1);
end
function r = twice(x)
  r = x * 2;
end
function r = count_calls()
  persistent n;
  if isempty(n), n = 0; end
  n++; r = n;
end
function r = bump()
  global total;
  total = total + 1; r = total;
end
function [a, b] = pair(x, varargin)
  a = x + nargin; b = numel(varargin) + nargout;
end
function r = sometimes(x)
  if x < 3000, r = x; end
end
function r = noisy(x)
  printf('call %d\n', x); r = x;
end
function v = zero_first(v)
  v(1) = 0;
end
function s = wrap(x)
  y(1) = x; s.value = y;
end
function f = make_scaler(x)
  y(1) = x; f = @(t) y * t;
end

v = (1:9000) / 3;
printf('%d %d\n', first_above(v, 5000), first_above(v, 1e9));
printf('%d\n', fib(17));
try, descend(200); catch err, disp(err.message); end

values = {3, 2.5, -0, [1 2], [1; 2], eye(2), 1:3, 'ab', int8(100), single(2), 2i, true, []};
for pass = 1:80
  for k = 1:numel(values), results{k} = twice(values{k}); end
end
results

% A store that enlarges, a subscript out of range, and a product of other shapes.
w = zeros(1, 10); A = ones(2);
try
  for k = 1:9000
    w(k) = k; last = k;
    y = v(k + 100);
  end
catch err
  printf('%s %d %d\n', err.message, last, numel(w));
end
try
  for k = 1:5000
    B = A * ones(2 + (k == 4500), 1);
  end
catch err
  printf('%s %d\n', err.message, k);
end
try
  for k = 1:5000, y = sometimes(k); end
catch err
  printf('%d\n', k);
end

% A side effect happens once, and not after an error to its left.
w = [];
for k = 1:3, w(k) = v(k) + noisy(k) / (k - 2); end
w
try, for k = 1:2, y = v(9000 * k) + noisy(k); end, catch, disp('stopped'); end

% Classes that change in mid-loop.
s = 0;
for k = 1:6000
  s = s + 1;
  if k == 3000, s = s + 1i; elseif k == 4000, s = real(s) * [1 2]; elseif k == 5000, s = int16(s); end
end
s
n = 0;
while true
  n++;
  if mod(n, 2), continue; end
  if n > 20000, break; end
end
do, n -= 3; until n < 0
n

% Values are copied as in Octave.
a = [1 2 3];
for k = 1:4000, b = a; c = zero_first(a); end
b(2) = 9; disp([a; b; c]);
for k = 1:4000, f = @(t) a(1) + k * t; a(1) = -k; end
printf('%d\n', f(2));
g = @(t) t .^ 2 + a(2); y = 0;
for k = 1:4000, y = y + g(k) + sum(g([1 k])); end
printf('%d\n', y);
y = 0; h = make_scaler(3);
for k = 1:4000, s = wrap(k); y = y + v(s.value) + v(h(1)); end
printf('%.4f\n', y);

global total
total = 0; y = 0;
for k = 1:4000, y = y + total + bump() + count_calls(); end
printf('%d\n', y);
for k = 1:4000, [p, q] = pair(k, 1, 2); r = pair(k); end
printf('%d %d %d\n', p, q, r);

% Other things to iterate over.
y = 0;
for x = 0:0.0001:1, y += x; if x > 0.9, break; end, end
for column = reshape(v, 3, []), y += column(2); end
for k = 9000:-2:1, y += v(k); end
for k = 1:Inf, if k > 7000, break; end, end
for letter = repmat('ab', 1, 3000), y += letter; end
for item = num2cell(v), y += item{1}; end
printf('%.4f %d %s\n', y, k, letter);

for k = 1:20, points(k).x = k; end
for k = 1:4000, j = mod(k, 20) + 1; points(j).x = points(j).x / 2 + 1; end
printf('%.4f\n', points(3).x);

% Names that only the run resolves.
eval(sprintf('%s = [4 5 6];', 'max'));
y = 0;
for k = 1:4000, y = y + max(2) + min(k, 2); end
printf('%d\n', y);

% An `end` in a target measures the variable as it was before the statement.
b = 1;
for k = 1:4000, [b, b(:, end)] = sort(k); end
b
