function y = movingAverage(x, width)
  if width < 1 || width > numel(x)
    error('width does not fit x');
  end
  y = zeros(size(x));
  for i = 1:numel(x)
    y(i) = mean(x(max(1, i - width + 1):i));
  end
end
