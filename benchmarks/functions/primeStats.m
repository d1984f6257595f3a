function [count, total] = primeStats(n)
  count = 0;
  total = 0;
  for k = 2:n
    if all(mod(k, 2:k - 1))
      count++;
      total += k;
    end
  end
end
