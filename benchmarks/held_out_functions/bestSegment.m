function [best, first] = bestSegment(v)
  best = -Inf;
  current = 0;
  start = 1;
  for i = 1:numel(v)
    if current <= 0
      current = 0;
      start = i;
    end
    current = current + v(i);
    if current > best
      best = current;
      first = start;
    end
  end
end
