function counts = binCounts(v, low, high, n)
  counts = zeros(1, n);
  for i = 1:numel(v)
    if v(i) < low || v(i) >= high
      continue;
    end
    bin = floor((v(i) - low) / (high - low) * n) + 1;
    counts(bin) = counts(bin) + 1;
  end
end
