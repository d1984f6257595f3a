function r = is_even(n)
  if n == 0, r = true; else, r = is_odd(n - 1); end
end
