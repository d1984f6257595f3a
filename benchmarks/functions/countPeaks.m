function [count, last] = countPeaks(v, minHeight)
  count = 0;
  last = 0;
  for i = 2:numel(v) - 1
    if v(i) > v(i - 1) && v(i) >= v(i + 1) && v(i) > minHeight
      count = count + 1;
      last = i;
    end
  end
end
