function months = loanMonths(balance, rate, payment)
  months = 0;
  while balance > 0 && months < 360
    balance = balance * (1 + rate / 12) - payment;
    months = months + 1;
  end
end
