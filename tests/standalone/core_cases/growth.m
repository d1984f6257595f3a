%%% appended_steps
%> t = [0]
f = @(t, y) -2*y + t;
h = 0.1; t(1) = 0; y(1) = 1; N = 1/h;
for i = 1:N
  t(i+1) = t(i) + h;
  y(i+1) = y(i) + h * f(t(i), y(i));
end
printf('%.2f %.4f\n', [t; y]);

%%% append_in_while
%> x.append(
f = @(x) x^2 - 2; df = @(x) 2*x;
x(1) = 1; k = 1; err = inf;
while err > 1e-8 && k < 50
  x(k+1) = x(k) - f(x(k)) / df(x(k));
  err = abs(x(k+1) - x(k));
  k = k + 1;
end
printf('%d %.8f\n', k, x(end));

%%% tables
%> H = np.zeros((3, 3))
%! grow(
results = [];
for n = [2 4 8]
  h = 1/n; results = [results; n h h^2];
end
for k = 1:size(results,1), printf('%d %g %g\n', results(k,:)); end
for i = 1:3, for j = 1:3, H(i,j) = 1/(i+j-1); end; end
printf('%g\n', H(2,3));
D(:,1) = [1;4;9];
for j = 2:3, for i = j:3, D(i,j) = D(i,j-1) - D(i-1,j-1); end; end
printf('%g\n', D);

%%% growth_from_scalar
A = [4 1; 1 3]; b = [1 2]'; x = 0; X = [];
x0 = zeros(2,1);
for it = 1:3
  for i = 1:2
    x(i) = (b(i) - A(i,[1:i-1,i+1:2]) * x0([1:i-1,i+1:2])) / A(i,i);
  end
  x0 = x'; X(:, it) = x0;
end
printf('%g\n', X);

%%% first_column
%> D = np.zeros((len(y), n))
printf('%g\n', dd([0 1 2 4], [1 4 9 3]));
%% file dd
function D = dd(x, y)
n = length(x);
D(:,1) = y';
for j = 2:n
  for i = 1:n-j+1
    D(i,j) = (D(i+1,j-1) - D(i,j-1)) / (x(i+j-1) - x(i));
  end
end

%%% first_row
%! grow(
y0 = [1 2]; Y(1,:) = y0;
for k = 1:3, Y(k+1,:) = Y(k,:) * 2; end
printf('%g\n', Y);

%%% descending_loop
%> z = np.zeros(n)
U = [2 1 1; 0 3 1; 0 0 4]; b = [1;2;3]; n = 3;
x(n) = b(n) / U(n,n);
for i = n-1:-1:1
  s = 0;
  for j = i+1:n, s = s + U(i,j) * x(j); end
  x(i) = (b(i) - s) / U(i,i);
end
x = x'; printf('%g\n', x);
for i = n:-1:1, z(i,1) = i^2; end
printf('%g\n', z);

%%% triangular_loops
%> R = np.zeros((n, n))
printf('%.8f\n', rom(@sin, 0, pi, 4));
%% file rom
function q = rom(f, a, b, n)
h = b - a;
R(1,1) = h * (f(a) + f(b)) / 2;
for i = 2:n
  h = h / 2;
  R(i,1) = R(i-1,1)/2 + h * sum(f(a + (1:2:2^(i-1)) * h));
  for j = 2:i
    R(i,j) = R(i,j-1) + (R(i,j-1) - R(i-1,j-1)) / (4^(j-1) - 1);
  end
end
q = R(n,n);

%%% break
%> errs.append(
A = [2 1; 1 3]; v = [1; 1]; lam = 0; hist = [];
for iter = 1:100
  w = A * v; new = norm(w); v = w / new;
  hist(iter, :) = [iter new];
  errs(iter) = abs(new - lam);
  if errs(iter) < 1e-6, break; end
  lam = new;
end
printf('%d %.5f %d %d\n', iter, lam, size(hist, 1), numel(errs));

%%% conditional_rows
tol = 1e-3; i = 0;
while true
  i++;
  if mod(i, 2) == 0, continue; end
  if 1/i^3 < tol, break; end
end
printf('%d\n', i);
k = 1; for x = [1 2; 3 4], S(k) = sum(x); k = k + 1; end; printf('%g\n', S);
cnt = 0; for a = 1:4, for b = a:4, if a + b == 5, cnt++; P(cnt, :) = [a b]; end; end; end; printf('%d\n', P);

%%% corners_first
%> A = np.zeros((n, n))
x = [0 1 2 3]; a = [0 1 4 9]; n = 4;
for i = 1:n-1, h(i) = x(i+1) - x(i); end
A(1,1) = 1; A(n,n) = 1; r(n) = 0;
for i = 2:n-1
  A(i,i-1) = h(i-1); A(i,i) = 2*(h(i-1)+h(i)); A(i,i+1) = h(i);
  r(i) = 3*(a(i+1)-a(i))/h(i) - 3*(a(i)-a(i-1))/h(i-1);
end
c = A \ r'; printf('%.9f\n', c + 1);

%%% nothing_appended
r = fnd([1 2 3], 5); printf('%d\n', isempty(r)); r = fnd([1 2 2], 2); printf('%d\n', r); r = fnd([1 2 3], 3); printf('%d\n', r);
%% file fnd
function idx = fnd(v, t)
idx = [];
for i = 1:numel(v)
  if v(i) == t, idx = [idx i]; end
end

%%% concatenation
x = 0.5; term = 1; S = 1; n = 0;
while abs(term) > 1e-10
  n = n + 1; term = term * x / n; S(n+1) = S(n) + term;
end
printf('%d %.8f\n', n, S(end));
e = 1; while 1 + e > 1, e = e / 2; end; printf('%g\n', e);
E = []; for h = 10.^(-(1:3)), E = [E, abs((sin(1+h)-sin(1))/h - cos(1))]; end; printf('%.3e\n', E);

%%% chained_stores
z{1} = a{1} = [1 2]; u = v = [];
for k = 2:3, a{k} = a{k-1} * 2; z{k} = k; u(k-1) = k; v(end+1) = -k; end
a{1}(1) = 7; printf('%g ', a{:}, z{:}, u, v);
