function r = is_odd(n)
  r = n != 0 && is_even(n - 1);
end
