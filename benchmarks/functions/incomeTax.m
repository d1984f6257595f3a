function tax = incomeTax(income, children)
  taxable = income - 1500 * min(children, 4);
  if taxable <= 12000
    tax = 0;
  elseif taxable <= 50000
    tax = 0.2 * (taxable - 12000);
  else
    tax = 7600 + 0.4 * (taxable - 50000);
  end
  if taxable > 150000 && children == 0
    tax = tax + 900;
  end
end
