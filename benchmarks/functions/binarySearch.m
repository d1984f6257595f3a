function index = binarySearch(v, key)
  low = 1;
  high = numel(v);
  while low <= high
    index = floor((low + high) / 2);
    if v(index) == key
      return;
    elseif v(index) < key
      low = index + 1;
    else
      high = index - 1;
    end
  end
  index = 0;
end
