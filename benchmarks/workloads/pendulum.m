% Runge-Kutta steps through a handle, on small vectors, keeping the path.
scale = 1;
damping = 0.02;
f = @(t, y) [y(2); -damping * y(2) - sin(y(1)) + 0.1 * cos(t)];
h = 0.001; t = 0; y = [1; 0];
steps = 25000 * scale;
trail = zeros(2, steps);
for k = 1:steps
  k1 = f(t, y);
  k2 = f(t + h / 2, y + h / 2 * k1);
  k3 = f(t + h / 2, y + h / 2 * k2);
  k4 = f(t + h, y + h * k3);
  y = y + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4);
  t = t + h;
  trail(:, k) = y;
end
printf('%.6f\n', y, max(trail(2, :)));
