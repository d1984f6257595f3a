% Vectorised work on middling arrays, where compiling has little to add.
scale = 1;
rand('state', 6);
m = 20000; X = [ones(m, 1) rand(m, 30) - 0.5]; y = X * (rand(31, 1) - 0.5) > 0;
theta = zeros(31, 1);
for iter = 1:500 * scale
  h = 1 ./ (1 + exp(-X * theta));
  J = -mean(y .* log(h) + (1 - y) .* log(1 - h));
  theta = theta - X' * (h - y) / m;
end
printf('%.6f\n', J, norm(theta));
