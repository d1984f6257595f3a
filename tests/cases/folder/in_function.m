function r = in_function()
  x = [5 6];
  settings;
  r = x * rate;
