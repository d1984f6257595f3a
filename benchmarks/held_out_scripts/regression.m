% A line through measurements, fitted again without the outliers.
x = (1:9)';
y = [2.1 3.9 6.2 7.8 19 12.1 13.8 16.3 17.9]';
A = [ones(9, 1) x];
coefficients = A \ y;
residuals = y - A * coefficients;
is_kept = abs(residuals) < 2 * std(residuals);
for i = 1:9
  if ~is_kept(i)
    fprintf('point %d is an outlier\n', i);
  end
end
coefficients = A(is_kept, :) \ y(is_kept)
r2 = 1 - sumsq(y(is_kept) - A(is_kept, :) * coefficients) / sumsq(y(is_kept) - mean(y(is_kept)))
