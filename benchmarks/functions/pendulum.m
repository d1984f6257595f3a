function theta = pendulum(force, dt, steps)
  % Damped and driven; chaotic for a force of 1.2.
  theta = 0.2;
  omega = 0;
  for k = 1:steps
    omega = omega + dt * (force * sin(2 * k * dt / 3) - sin(theta) - omega / 2);
    theta = theta + dt * omega;
  end
end
