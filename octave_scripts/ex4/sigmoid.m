function g = sigmoid(z)
% g = 1 / (1 + e^-z), for each entry of z. In this form no exponential can overflow.
g = exp(min(z, 0)) ./ (1 + exp(-abs(z)));
end
