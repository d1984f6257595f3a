function area = simpson(f, a, b, n)
  if mod(n, 2) ~= 0
    error('n must be even');
  end
  h = (b - a) / n;
  area = f(a) + f(b);
  for k = 1:n - 1
    area = area + (2 + 2 * mod(k, 2)) * f(a + k * h);
  end
  area = area * h / 3;
end
