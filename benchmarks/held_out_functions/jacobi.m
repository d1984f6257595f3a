function [x, steps] = jacobi(A, b, tol)
  x = zeros(size(b));
  for steps = 1:60
    step = (b - A * x) ./ diag(A);
    x = x + step;
    if max(abs(step)) < tol
      break;
    end
  end
end
