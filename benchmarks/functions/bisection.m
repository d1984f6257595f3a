function c = bisection(f, a, b, tol)
  if f(a) * f(b) > 0
    error('f has the same sign at both ends');
  end
  c = (a + b) / 2;
  while b - a > tol
    if f(a) * f(c) <= 0
      b = c;
    else
      a = c;
    end
    c = (a + b) / 2;
  end
end
