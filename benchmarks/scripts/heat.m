% The heat equation by explicit differences, animated.
x = linspace(0, 1, 21); u = sin(pi * x) + x; r = 0.4;
for k = 1:30
  u(2:end - 1) += r * diff(u, 2);
  if mod(k, 10) == 0
    plot(x, u); title(sprintf('step %d', k)); drawnow;
  end
end
A = diag(1:3) + 0.25 * ones(3, 3)
energy = trapz(x, u .^ 2);
