function [average, used] = robustMean(x)
  total = 0;
  used = 0;
  for value = x(:)'
    if isnan(value) || abs(value) > 1000
      continue;
    end
    total = total + value;
    used = used + 1;
  end
  if used == 0
    average = -1;
  else
    average = total / used;
  end
end
