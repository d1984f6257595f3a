%%% default_argument
%> steps: int = 500
%> losses.append(r @ r / (2 * m))
%> for _ in range(steps):
X = [1;2;3;4]; y = [2;4;6;8.5];
[w, l] = fitLine(X, y, 0.05);
printf('%.4f\n', w); w = fitLine(X, y, 0.05, 10); printf('%.4f\n', w);
%% file fitLine
function [w, losses] = fitLine(X, y, rate, steps)
% Least squares by gradient descent.
if nargin < 4, steps = 500; end
m = length(y);
X = [ones(m, 1) X];
w = zeros(size(X, 2), 1);
losses = [];
for k = 1:steps
  r = X * w - y;
  w = w - rate / m * X' * r;
  losses(end + 1) = r' * r / (2 * m);
end
fprintf('final loss %.4f\n', losses(end));

%%% varargin
%> *varargin
printf('%g\n', f(1)); printf('%g\n', f(1, 2, 3));
%% file f
function s = f(a, varargin)
s = a;
for i = 1:nargin-1
  s = s + varargin{i};
end

%%% recursion
%> a = msort(v[:h])
1;
function r = fib(n)
  if n < 2, r = n; else r = fib(n-1) + fib(n-2); end
end
function s = msort(v)
  n = numel(v);
  if n <= 1, s = v; return; end
  h = floor(n/2);
  a = msort(v(1:h)); b = msort(v(h+1:end));
  s = zeros(1, n); i = 1; j = 1;
  for k = 1:n
    if j > numel(b) || (i <= numel(a) && a(i) <= b(j))
      s(k) = a(i); i++;
    else
      s(k) = b(j); j++;
    end
  end
end
printf('%d\n', fib(10)); printf('%g ', msort([3 1 4 1 5 9 2.5]));

%%% recursion_on_matrices
printf('%g\n', mydet([2 1 0; 1 3 1; 0 1 4]));
%% file mydet
function d = mydet(A)
n = size(A, 1);
if n == 1
  d = A(1,1);
  return
end
d = 0;
for j = 1:n
  M = A(2:n, [1:j-1, j+1:n]);
  d = d + (-1)^(1+j) * A(1,j) * mydet(M);
end
end

%%% exist_and_empty_output
%> tol: float = 1e-3
[r, n] = bisect(@(x) cos(x) - x, 0, 1, 1e-6); printf('%.6f %d\n', r, n);
r = bisect(@sin, 3, 4); printf('%.6f\n', r);
[r, n] = bisect(@(x) x^2+1, 0, 1, 1e-6); printf('%d\n', isempty(r));
%% file bisect
function [c, n] = bisect(f, a, b, tol)
if ~exist('tol', 'var') || isempty(tol), tol = 1e-3; end
n = 0;
if f(a) * f(b) > 0
  c = []; disp('no root'); return
end
do
  c = (a + b) / 2; n += 1;
  if sign(f(c)) == sign(f(a)), a = c; else, b = c; end
until b - a < tol

%%% global_and_persistent
global count total
count = 0; total = [];
add(1); add(2.5); printf('%d %g\n', count, sum(total));
printf('%d\n', tick()); printf('%d\n', tick());
%% file add
function add(x)
global count total
count = count + 1; total(end+1) = x;
%% file tick
function n = tick()
persistent k
if isempty(k), k = 0; end
k = k + 1; n = k;

%%% nargout
%> nargout=0
f(2); [a, b] = f(3); printf('%g\n', a + b); x = f(1);
%% file f
function [a, b] = f(x)
a = x;
if nargout == 0, disp('none'); elseif nargout > 1, b = 2 * x; end

%%% nargin_tests
%> b: float = 4, c: float = 50
printf('%g\n', f(1)); printf('%g\n', f(1,2)); printf('%g\n', f(1,2,3));
printf('%g\n', g(1)); printf('%g\n', g(1,2));
%% file f
function r = f(a, b, c)
switch nargin
  case 1, b = 10; c = 100;
  case 2, c = 100;
end
r = a + b + c;
%% file g
function r = g(a, b, c)
if nargin < 1, error('at least one'); end
if nargin < 2 || isempty(b), b = 4; end
if nargin < 3 || isempty(c), c = 50; end
narginchk(1, 3);
r = a + b + c;

%%% several_shapes
%> x: float | np.ndarray
printf('%g\n', f(2)); printf('%g\n', f([1 2 3])); printf('%g\n', f([1 2; 3 4]));
printf('%g\n', g(2)); printf('%g\n', g([1 -2 3]));
%% file f
function y = f(x)
y = x.^2 + sin(x) - floor(x/2);
%% file g
function y = g(x)
y = zeros(size(x));
for i = 1:length(x)
  if x(i) > 0, y(i) = x(i); end
end

%%% output_of_two_classes
r = f(1); disp(r); r = f(-1); printf('%g\n', r);
%% file f
function r = f(x)
if x > 0, r = 'positive'; else r = x * 2; end

%%% complex_output
[a, b] = q(1, -3, 2); printf('%g %g\n', a, b); [a, b] = q(1, 2, 5); printf('%g %g\n', real(a), imag(b));
%% file q
function [x1, x2] = q(a, b, c)
d = b^2 - 4*a*c;
x1 = (-b + sqrt(d)) / (2*a); x2 = (-b - sqrt(d)) / (2*a);

%%% subfunction
go
%% file go
function go
clc; close all; clear all;
a = 2; printf('%g\n', sub(a));
function y = sub(x)
y = x + 1;

%%% scalar_or_vector_argument
%> y0 = np.atleast_1d(y0)
f = @(t, y) [y(2); -y(1)];
[t, Y] = rk4(f, [0 1], [1; 0], 4); printf('%.4f\n', Y(end, :));
[t, Y] = rk4(@(t, y) -y, [0 1], 1, 4); printf('%.4f\n', Y(end, :));
%% file rk4
function [t, Y] = rk4(f, span, y0, n)
h = (span(2) - span(1)) / n;
t = span(1) + (0:n)' * h;
Y = zeros(n+1, length(y0));
Y(1,:) = y0';
y = y0;
for i = 1:n
  k1 = f(t(i), y); k2 = f(t(i) + h/2, y + h/2*k1);
  y = y + h * k2;
  Y(i+1,:) = y';
end

%%% shapes_of_call_sites
%> Shapes: X (m, n), theta (n,)
X = [1 2; 3 4; 5 6];
for i = 1:3, printf('%g\n', cost(X(1:i, :), [1; 2])); end
%% file cost
function J = cost(X, theta)
J = sum((X * theta) .^ 2) / size(X, 1);

%%% captures
%> a=a
a = 2; f = @(x) a * x; a = 3; g = @(x) f(x) + a; f = @(x) x; printf('%g\n', g(1) + f(1));
for k = 1:3, fs{k} = @(x) x + k; end; printf('%g\n', fs{1}(1));
h = mk(2); printf('%g\n', h(3));
%% file mk
function h = mk(n)
h = @(x) x^n;

%%% unset_output
%> -> float | None
f(1); x = f(2); printf('%g\n', x);
%% file f
function y = f(x)
if x > 1, y = x; else disp('small'); end

%%% early_return
[x, ok, msg] = g(4); printf('%g %d %s\n', x, ok, msg);
[x, ok, msg] = g(-4); printf('%g %d %s\n', x, ok, msg);
%% file g
function [x, ok, msg] = g(a)
ok = false; msg = ''; x = 0;
if a < 0, msg = 'negative'; return; end
x = sqrt(a); ok = 1;

%%% rows_columns_and_matrices
1;
function show(A)
  for i = 1:rows(A), printf('%g ', A(i,:)); printf('\n'); end
end
function s = total(x), s = sum(x); end
show([1 2; 3 4]); show([1 2 3]); show(5); show([1;2]);
printf('%g\n', total([1 2 3]), total([1;2]), total([1 2; 3 4]));

%%% imported_script
%> from params import a, b
params
printf('%g %g\n', a, b(2));
%% file params
a = 3; b = [1 2 3];

%%% repeated_script
%> run_module("part1")
clear; a = 1;
part1
part1
run('p2.m'); v(1) = 9; printf('%g\n', v, lambda);
%% file part1
clear all; x = 2; printf('%g\n', x);
%% file p2
lambda = 0.5; v = [];
for i = 1:3, v(end+1) = i; end

%%% closure_with_fewer_arguments
%> lambda t, S=None: 2 * t
F = @(t, S) 2 * t; printf('%g\n', F(1));

%%% recursive_product_past_flintmax
printf('%g\n', fact(25), fact(171) > 1e308);
%% file fact
function f = fact(n)
if n <= 1, f = 1; else f = n * fact(n - 1); end

%%% undefined_in_unreached_branch
%> y = foo(x)
x = 2;
if x > 5, y = foo(x); disp(z); end
printf('%g\n', x);

%%% undefined_in_try
try
  y = nosuch(3);
catch e
  disp('caught');
end

%%% parameter_of_two_classes
r = f('a'); r = f(2);
%% file f
function r = f(x)
if ischar(x), r = 1; disp(x); elseif isnumeric(x), r = x + 1; printf('%g\n', r); end

%%% unreached_branches
choice = 1; A = [4 1; 2 3]; b = [1; 2];
if choice == 1
  x = A \ b;
elseif choice == 2
  [L, U] = mylu(A); x = U \ (L \ b);
elseif choice == 3
  x = zeros(2, 1);
  for k = 1:10
    for i = 1:2
      x(i) = (b(i) - A(i,:) * x + A(i,i) * x(i)) / A(i,i);
    end
    err(k) = norm(A * x - b);
  end
  semilogy(err);
elseif choice == 4
  T = []; n = 0;
  while n < 3, n++; T = [T; n, n^2]; end
  disp(T); x = T(:, 2); s.a = x; printf('%d %s\n', n, num2str(s.a(1)));
else
  f = @(t) t.^2; x = f(b); name = sprintf('%d', choice); error('bad %s', name);
end
printf('%g\n', x);
%% file mylu
function [L, U] = mylu(A)
  n = size(A, 1); L = eye(n); U = A;
  for k = 1:n-1, for i = k+1:n, L(i,k) = U(i,k)/U(k,k); U(i,:) -= L(i,k)*U(k,:); end; end
end
