% The Lorenz system by the classical Runge-Kutta method.
sigma = 10; rho = 28; beta = 8 / 3;
f = @(u) [sigma * (u(2) - u(1)); u(1) * (rho - u(3)) - u(2); u(1) * u(2) - beta * u(3)];
h = 0.02; u = [1; 1; 1]; switches = 0;
for k = 1:2500
  k1 = f(u); k2 = f(u + h / 2 * k1); k3 = f(u + h / 2 * k2); k4 = f(u + h * k3);
  next = u + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4);
  if next(1) * u(1) < 0
    switches += 1;
  end
  u = next;
end
printf('%d switches, ending at %.4f %.4f %.4f\n', switches, u);
