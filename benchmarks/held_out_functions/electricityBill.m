function bill = electricityBill(kwh, hasSolar)
  if kwh <= 120
    bill = 0.18 * kwh;
  elseif kwh <= 450
    bill = 25 + 0.22 * (kwh - 120);
  else
    bill = 110 + 0.31 * (kwh - 450);
  end
  if hasSolar && bill > 40.5
    bill = bill - 12;
  end
  bill = max(bill, 7.5);
end
