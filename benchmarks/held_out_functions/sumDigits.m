function [total, isHarshad] = sumDigits(number)
  total = 0;
  rest = abs(number);
  while rest > 0
    total = total + mod(rest, 10);
    rest = floor(rest / 10);
  end
  isHarshad = total > 0 && mod(number, total) == 0;
end
