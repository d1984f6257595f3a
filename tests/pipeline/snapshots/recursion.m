% A recursive function's result is the fixed point of its own calls.
1;
function r = fibonacci(n)
  if n < 2
    r = n;
  else
    r = fibonacci(n - 1) + fibonacci(n - 2);
  end
end
total = fibonacci(10);
