% Nothing calls this, so the uses of its parameters give their types.
function x = constraints(A, n, tolerance, options)
  x = zeros(n, 1);
  while norm(A * x) > tolerance
    x = x / options.factor;
  end
end
