function days = daysInMonth(year, month)
  if month < 1 || month > 12
    error('no such month');
  elseif month == 2
    days = 28 + (mod(year, 400) == 0 || (mod(year, 4) == 0 && mod(year, 100) ~= 0));
  elseif any(month == [4 6 9 11])
    days = 30;
  else
    days = 31;
  end
end
