function loss = logisticLoss(z, y)
% -y log(h) - (1 - y) log(1 - h) with h = sigmoid(z), for each entry of z and y.
% Working from z avoids log(0) when h rounds to 0 or 1.
loss = max(z, 0) - y .* z + log1p(exp(-abs(z)));
end
