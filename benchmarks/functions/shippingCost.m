function cost = shippingCost(weight, distance)
  if weight <= 0
    error('weight must be positive');
  end
  if weight < 2
    cost = 4.5;
  elseif weight <= 20
    cost = 5 + 0.75 * weight;
  else
    cost = 1.25 * weight;
  end
  if distance > 500
    cost = cost + distance / 100;
  end
end
