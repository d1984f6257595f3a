% Gaussian elimination with pivoting, on row slices.
scale = 1;
function x = solve(A, b)
  n = length(b);
  M = [A b];
  for k = 1:n - 1
    [~, p] = max(abs(M(k:n, k)));
    p = p + k - 1;
    if p ~= k
      M([k p], :) = M([p k], :);
    end
    for i = k + 1:n
      factor = M(i, k) / M(k, k);
      M(i, k:end) = M(i, k:end) - factor * M(k, k:end);
    end
  end
  x = zeros(n, 1);
  for i = n:-1:1
    x(i) = (M(i, end) - M(i, i + 1:n) * x(i + 1:n)) / M(i, i);
  end
end
rand('state', 1);
total = 0;
for trial = 1:100 * scale
  total = total + norm(solve(rand(60) + 10 * eye(60)(end:-1:1, :), rand(60, 1)));
end
printf('%.6f\n', total);
