function y = beside(x)
  y = x * 2;
end
