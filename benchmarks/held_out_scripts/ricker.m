% A chaotic population, and its Lyapunov exponent.
r = 2.9;
population = 0.4;
exponent = 0;
crashes = 0;
for year = 1:250
  growth = exp(r * (1 - population));
  exponent = exponent + log(abs(growth * (1 - r * population)));
  population = population * growth;
  if population < 0.1
    crashes = crashes + 1;
  end
end
fprintf('exponent %.5f, %d crashes, final population %.5f\n', exponent / 250, crashes, population);
