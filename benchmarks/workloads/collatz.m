% Scalar while loops with branches.
scale = 1;
longest = 0; best = 0;
for start = 1:6000 * scale
  n = start; steps = 0;
  while n ~= 1
    if mod(n, 2) == 0
      n = n / 2;
    else
      n = 3 * n + 1;
    end
    steps = steps + 1;
  end
  if steps > longest
    longest = steps; best = start;
  end
end
printf('%d %d\n', best, longest);
