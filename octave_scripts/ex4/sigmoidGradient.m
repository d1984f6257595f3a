function g = sigmoidGradient(z)
% The sigmoid's slope g(z) (1 - g(z)), for each entry of z. g(-z) is 1 - g(z) without cancellation.
g = sigmoid(z) .* sigmoid(-z);
end
