function label = nearestLabel(X, y, point)
  best = Inf;
  for i = 1:size(X, 1)
    distance = sum((X(i, :) - point) .^ 2);
    if distance < best
      best = distance;
      label = y(i);
    end
  end
end
