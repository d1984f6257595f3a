function p = predict(theta, X)
% 1 where sigmoid(X theta) >= 0.5, that is where X theta >= 0, and 0 elsewhere.
% theta is n x 1, X is m x n and p is m x 1.
p = double(X * theta >= 0);
end
