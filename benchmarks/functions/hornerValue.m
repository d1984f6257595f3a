function [y, slope] = hornerValue(c, x)
  y = c(1);
  slope = 0;
  for k = 2:numel(c)
    slope = slope * x + y;
    y = y * x + c(k);
  end
end
