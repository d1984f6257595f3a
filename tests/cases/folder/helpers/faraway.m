function y = faraway(x)
  y = beside(x) + 1;
end
