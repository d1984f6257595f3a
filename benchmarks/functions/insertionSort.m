function v = insertionSort(v)
  for i = 2:numel(v)
    j = i;
    while j > 1 && v(j - 1) > v(j)
      v([j - 1, j]) = v([j, j - 1]);
      j = j - 1;
    end
  end
end
