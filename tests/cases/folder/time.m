function y = time(x)
  y = x + 1;
end
