% Bisection against Newton's method.
f = @(x) x.^3 - 2 * x - 5;
a = 2; b = 3; widths = [];
while b - a > 1e-6
  m = (a + b) / 2;
  if f(a) * f(m) < 0, b = m; else, a = m; end
  widths(end + 1) = abs(f(m));
end
x = 3;
for n = 1:20
  step = f(x) / (3 * x^2 - 2);
  x -= step;
  residuals(n) = abs(f(x));
  if abs(step) < 1e-2, break; end
end
printf('bisection %.7f in %d steps, Newton %.7f in %d\n', m, numel(widths), x, n);
semilogy(1:numel(widths), widths, 'o-', 1:n, residuals, 's-');
legend('bisection', 'Newton'); xlabel('step'); ylabel('residual');
