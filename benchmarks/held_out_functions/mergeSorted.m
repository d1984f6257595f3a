function merged = mergeSorted(a, b)
  merged = zeros(1, numel(a) + numel(b));
  i = 1;
  j = 1;
  for k = 1:numel(merged)
    if j > numel(b) || (i <= numel(a) && a(i) <= b(j))
      merged(k) = a(i);
      i = i + 1;
    else
      merged(k) = b(j);
      j = j + 1;
    end
  end
end
