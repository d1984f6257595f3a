function x = gaussSolve(A, b)
  n = rows(A);
  if n ~= columns(A)
    error('A must be square');
  end
  M = [A, b];
  for k = 1:n - 1
    [~, p] = max(abs(M(k:n, k)));
    M([k, k + p - 1], :) = M([k + p - 1, k], :);
    for i = k + 1:n
      M(i, :) -= M(i, k) / M(k, k) * M(k, :);
    end
  end
  x = zeros(n, 1);
  for i = n:-1:1
    x(i) = (M(i, end) - M(i, 1:n) * x) / M(i, i);
  end
end
