function y = bisect(x)
  y = x / 2;
end
