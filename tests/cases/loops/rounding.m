% Loops whose results depend on the last bit of each step, compiled or not.
x = 0.3;
for k = 1:50000, x = 1 - 1.9 * x^2; end
printf('%.17g\n', x);
x = 0.3; n = 2;
for k = 1:5000, x = 1 - 1.9 * x^n; end
printf('%.17g\n', x);
x = 0.3;
for k = 1:500, x = 2.9 * x - 3.9 * x^3; end
printf('%.17g\n', x);
v = [0.3 0.2];
for k = 1:200, v = 2.9 * v - 3.9 * v.^3; end
printf('%.17g\n', v);

rand('state', 3);
A = rand(40, 30); v = rand(1, 100); c = rand(100, 1);
results = zeros(30, 22);
for k = 1:30
  v = mod(v * 7.3, 1); c = mod(c * 5.1, 1); A = mod(A * 3.7, 1);
  results(k, 1) = sum(v);
  results(k, 2) = mean(c);
  results(k, 3) = sum(sum(A));
  results(k, 4) = sum(sum(A, 2));
  results(k, 5) = sum(mean(A'));
  results(k, 6) = sum(A(:));
  results(k, 7) = sumsq(v);
  results(k, 8) = prod(v);
  results(k, 9) = norm(c);
  results(k, 10) = norm(v, 1);
  results(k, 11) = sum(cumsum(v));
  results(k, 12) = sum(A(k, :) .* A(k + 1, :));
  results(k, 13) = prod(prod(A + 0.5, 2));
end
for k = 1:30
  v = mod(v * 7.3, 1); p = mod(k, 7) - 2;
  results(k, 14) = prod(1 + v .^ 2);
  results(k, 15) = prod(1 + v .^ 3);
  results(k, 16) = prod(1 + v .^ 4);
  results(k, 17) = prod(v .^ -1);
  results(k, 18) = prod(v .^ 0.5);
  results(k, 19) = prod((0.5 + v) .^ p);
  results(k, 20) = prod(1 + v(1:1 + mod(k, 2)) .^ 3);
  results(k, 21) = prod(2 .^ v);
  results(k, 22) = v(k) ^ -1 + tanh(v(k));
end
printf([repmat('%.17g ', 1, 22) '\n'], results');

z = 0; escapes = 0;
for k = 1:40, z = z^2 + (1 + 0.5i); escapes += abs(z) > 2; end
printf('%d\n', escapes);
