% Relaxing a grid, entry by entry, until it settles.
scale = 1;
n = 40;
for plate = 1:scale
  T = zeros(n); T(1, :) = 100 * plate;
  sweeps = 0;
  do
    change = 0;
    for i = 2:n - 1
      for j = 2:n - 1
        new = (T(i - 1, j) + T(i + 1, j) + T(i, j - 1) + T(i, j + 1)) / 4;
        change = max(change, abs(new - T(i, j)));
        T(i, j) = new;
      end
    end
    sweeps++;
  until change < 0.1 * plate
  printf('%d %.6f\n', sweeps, T(n / 2, n / 2));
end
