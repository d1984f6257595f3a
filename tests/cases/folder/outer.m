% Its name inside the file does not count.
function [a, b] = misnamed(x)
  a = inner(x); b = feval('inner', a);

function y = inner(x)
  y = 3 * x;
