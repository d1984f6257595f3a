% An SIR model with a lockdown above a threshold.
S = 990; I = 10; R = 0;
infected = zeros(1, 180);
lockdown_days = 0;
for day = 1:180
  rate = 0.32;
  if I > 120
    rate = 0.12;
    lockdown_days = lockdown_days + 1;
  end
  new_cases = rate * S * I / 1000;
  R = R + 0.1 * I;
  I = I + new_cases - 0.1 * I;
  S = S - new_cases;
  infected(day) = I;
end
[peak, peak_day] = max(infected);
fprintf('peak of %.2f on day %d, %d days of lockdown\n', peak, peak_day, lockdown_days);
semilogy(1:180, infected); xlabel('day'); ylabel('infected');
