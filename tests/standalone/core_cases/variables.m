%%% reoriented_vector
%> s = x @ x + x[1]
printf('%g\n', f([1 2 3])); printf('%g\n', f([1;2;4]));
%% file f
function s = f(x)
if size(x,1) == 1
  x = x';
end
s = x' * x + x(2);

%%% row_then_column
%> x = np.zeros(2)
A = [4 1; 1 3]; b = [1; 2];
x = zeros(1,2);
for k = 1:5
  printf('%g %g\n', x(1), x(2));
  x = (A \ b) * k;
end
printf('%g\n', norm(x));

%%% shifted_pivot_index
%> Ab[[k, p]] = Ab[[p, k]]
A = [2 1 -1; -3 -1 2; -2 1 2]; b = [8; -11; -3];
x = gauss(A, b); printf('%g\n', x);
%% file gauss
function x = gauss(A, b)
[m, n] = size(A);
if m ~= n, error('not square'); end
Ab = [A b];
for k = 1:n-1
  [~, p] = max(abs(Ab(k:n, k)));
  p = p + k - 1;
  if p ~= k
    Ab([k p], :) = Ab([p k], :);
  end
  for i = k+1:n
    f = Ab(i,k) / Ab(k,k);
    Ab(i, k:n+1) = Ab(i, k:n+1) - f * Ab(k, k:n+1);
  end
end
x = zeros(n, 1);
x(n) = Ab(n, n+1) / Ab(n, n);
for i = n-1:-1:1
  x(i) = (Ab(i, n+1) - Ab(i, i+1:n) * x(i+1:n)) / Ab(i,i);
end
end

%%% reused_and_builtin_names
%> len_
x = 5; printf('%d\n', x); x = 'abc'; disp(x); x = [1 2; 3 4]; printf('%d\n', x(2,1));
clear x; x(3) = 2; printf('%d\n', x);
sum = 0; for i = 1:4, sum = sum + i; end; printf('%d %d\n', sum, i);
max = 3; len = [1 2 3]; range = length(len); for i=1:range, printf('%d\n', len(i)+max); end

%%% python_keywords
%> lambda_
1;
function r = np(in, is), from = in + is; r = from; end
lambda = 2; def = 3; class = 4; print = 5; plt = 1; math = 2.5; None = 1;
printf('%g\n', np(lambda, def) + class + print + plt + floor(math) + None);

%%% loop_ranges
s = 0; for x = 0:0.25:1, s += x; end; printf('%g %g\n', s, x);
for i = 10:-3:1, printf('%d ', i); end
for i = 1:0, disp('no'); end
n = 7; for i = 1:n/2, printf('%d ', i); end
k = 0; for i = 1:5, if i == 3, break; end; end; printf('%d\n', i);
for i = 1:3, i = i * 2; printf('%d ', i); end

%%% past_flintmax
%> a, b = 1.0, 1.0
f = 1; for i = 1:25, f = f * i; end; printf('%g\n', f);
p = 1; for i = 1:70, p = p * 3; v(i) = p; end; printf('%g\n', v(end));
a = 1; b = 1; for i = 1:100, c = a + b; a = b; b = c; end; printf('%.0f\n', c)

%%% ans
3 + 4; disp('text'); printf('%g\n', ans); x = 2; x * 2; y = ans + 1; printf('%g\n', y);

%%% scalar_accumulators
x = [0 1 2]; y = [1 3 2];
printf('%g\n', lag(x, y, 0.5)); printf('%g\n', lag(x, y, [0.1 0.2]));
printf('%g\n', coef(x, y));
%% file lag
function p = lag(x, y, t)
n = length(x); p = 0;
for i = 1:n
  L = 1;
  for j = [1:i-1, i+1:n]
    L = L .* (t - x(j)) / (x(i) - x(j));
  end
  p = p + y(i) * L;
end
%% file coef
function C = coef(X, Y)
w = length(X); L = zeros(w, w);
for k = 1:w
  V = 1;
  for j = 1:w
    if k ~= j, V = conv(V, [1, -X(j)]) / (X(k) - X(j)); end
  end
  L(k,:) = V;
end
C = Y * L;

%%% counters_from_zero
%> for k in range(N):
n = 0:7; x = cos(2*pi*n/8); N = length(x);
for k = 0:N-1
  X(k+1) = 0;
  for m = 0:N-1
    X(k+1) = X(k+1) + x(m+1) * exp(-j*2*pi*k*m/N);
  end
end
printf('%.3f\n', abs(X));
h = [1 1]; y = zeros(1, N+1);
for i = 1:N, for k = 1:2, y(i+k-1) = y(i+k-1) + x(i)*h(k); end; end
printf('%.3f\n', y + 2);

%%% integer_variables
%> half = n // 2
%> dtype=int
n = 6; x = 1:n; half = n / 2;
printf('%g\n', x(half), x(half + 1));
idx = nearest([0 5 9], [1 8]); names = [10 20]; printf('%g\n', names(idx));
%% file nearest
function idx = nearest(x, centers)
idx = zeros(1, numel(x));
for i = 1:numel(x)
  [~, k] = min(abs(x(i) - centers));
  idx(i) = k;
end

%%% folded_options
%! options =
%> # folded into the call
options = optimset('TolX', 1e-12);  % folded into the call
x = fzero(@(x) x^2 - 2, [1 2], options); printf('%.6f\n', x);

%%% swapped_rows
A = [4 3 2; 6 3 1; 1 5 7];
[L, U, P] = mylu(A); printf('%g ', L, U, P);
%% file mylu
function [L, U, P] = mylu(A)
n = length(A); L = eye(n); P = L; U = A;
for k = 1:n
  [pivot m] = max(abs(U(k:n,k)));
  m = m + k - 1;
  if m ~= k
    temp = U(k,:); U(k,:) = U(m,:); U(m,:) = temp;
    temp = P(k,:); P(k,:) = P(m,:); P(m,:) = temp;
    if k >= 2
      temp = L(k,1:k-1); L(k,1:k-1) = L(m,1:k-1); L(m,1:k-1) = temp;
    end
  end
  for j = k+1:n
    L(j,k) = U(j,k) / U(k,k);
    U(j,:) = U(j,:) - L(j,k) * U(k,:);
  end
end

%%% vector_or_matrix
%> if S.ndim == 1:
%> a, b = 1, 2
a = 1; b = 2; c = a + b;
printf('%g\n', volume([a b c]));
%% file volume
function v = volume(S)
if size(S, 2) == 1 || size(S, 1) == 1
  S = diag(S);
end
v = det(S);

%%% chained_assignments
%! :=
a = b = zeros(1, 2); a(1) = 1; c = b(2) = b(2) + 3; d = e = 0; d += 1;
printf('%g ', a, b, c, d, e);
