function [value, best] = longestRun(v)
  value = v(1);
  best = 1;
  current = 1;
  for i = 2:numel(v)
    if v(i) == v(i - 1)
      current = current + 1;
    else
      current = 1;
    end
    if current > best
      best = current;
      value = v(i);
    end
  end
end
