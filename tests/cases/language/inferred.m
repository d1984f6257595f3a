% Code whose port rests on inference: stores that cannot grow, and what only seems so.
1;
function x = shifted(x, k)
  y = x(k); k = k + 1; x(k) = y;
  y = x(k); x = x(1:2); x(k) = y;
  y = x(k); x(k) = []; x(k) = y + 1;
  z = k > 9 && x(k + 1) > 0; x(k + 1) = z;
  x(end + 1) = x(end);
end
function A = swapped(A, i, j)
  row = A(i, :); A(i, :) = A(j, :); A(j, :) = row;
  A(i, :) -= A(j, :);
  A(j + 1, :) = A(j, :);
end
shifted([1 2 3], 3)
swapped([1 2; 3 4], 1, 2)
one(1) = 5
one(1) + 1, class(one), isscalar(one)
flag(1) = true
if flag, disp(one(1, 1)), end
for k = 1:3, grown(k) = k ^ 2; disp(grown(k) + grown(end)); end
t = 0:0.25:1; t(2:end) - t(1:end - 1)
row = 7; row(2:end), row([1 1])
slope = @(t, y) [y(2); -y(1)];
[t, y] = ode45(slope, [0 1], [0 1]);
printf('%.3f\n', t(end), y(end, :));
[t, y] = ode45(@(t, y) 1i * y, [0 1], 1);
printf('%.3f\n', real(y(end)), imag(y(end)));
bell = @(x) x .* exp(-x .^ 2);
printf('%.6f\n', integral(bell, 0, 2) + 1);
size(fft([1 2 3 4]) + filter([1 1], 1, [1 2 3 4])), size(diff([1; 2; 4]))
size(max(false(0, 2), [], 2)), size(min(false(2, 0))), size(max(zeros(0, 2), [], 2))
for [~, key] = struct('a', 1, 'b', 2), disp(key), end
for k = 2:0, disp(k \ 1), end
growth = @(x, e) e .^ x;
printf('%.4f\n', growth(1), growth(2, 3));
function y = forgetful(a, ~)
  clear all
  y = exist('a');
end
forgetful(1, 2)
