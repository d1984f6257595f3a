function [x, k] = newtonSqrt(a, maxSteps)
  if a <= 0 || maxSteps < 1
    error('a and maxSteps must be positive');
  end
  x = max(a, 1);
  for k = 1:maxSteps
    previous = x;
    x = (x + a / x) / 2;
    if abs(x - previous) < 0.001
      break;
    end
  end
end
