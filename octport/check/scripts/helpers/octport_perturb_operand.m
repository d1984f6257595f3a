function value = octport_perturb_operand (value)
  % Perturb a linear algebra operand, including its nonzero integer entries.
  % A scalar may be a size or a degree, and diagonal and sparse matrices would lose their type.
  perturbation = octport_trace ("perturbation");
  if (perturbation && any (strcmp (typeinfo (value), {"matrix", "range", "double_range"})))
    value = octport_perturb (value, perturbation);
    is_integer = value == fix (value) & value != 0 & isfinite (value);
    integers = value(is_integer);
    % The direction depends on the value alone, so a symmetric matrix stays symmetric.
    is_upward = mod (floor (integers * sqrt (ceil (perturbation / 2) + 0.3)) + perturbation, 2);
    value(is_integer) = integers + (2 * is_upward - 1) .* eps (integers);
  end
end
