function s = expSmooth(v, alpha)
  assert(alpha > 0 && alpha <= 1);
  s = v;
  for i = 2:numel(v)
    if isnan(v(i))
      s(i) = s(i - 1);
    else
      s(i) = alpha * v(i) + (1 - alpha) * s(i - 1);
    end
  end
end
