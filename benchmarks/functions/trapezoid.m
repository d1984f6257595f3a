function area = trapezoid(f, a, b, n)
  h = (b - a) / n;
  area = (f(a) + f(b)) / 2;
  for k = 1:n - 1
    area = area + f(a + k * h);
  end
  area = area * h;
end
