% Bounds and shapes reach a fixed point.
count = 0; history = [];
while rand() < 0.9
  count = count + 1;
  history = [history; count];
end
squares = zeros(5, 1);
for k = 1:5
  squares(k) = k ^ 2;
end
