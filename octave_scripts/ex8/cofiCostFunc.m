function [J, grad] = cofiCostFunc(params, Y, R, num_users, num_movies, num_features, lambda)
% J = (|R .* (X Theta' - Y)|^2 + lambda |params|^2) / 2, and its gradient.
% params and grad are [X(:); Theta(:)], where X is movies x features and Theta users x features.
% Y holds the ratings, movies x users, and R is 1 where there is one.
split = num_movies * num_features;
X = reshape(params(1:split), num_movies, num_features);
Theta = reshape(params(split + 1:end), num_users, num_features);
errors = R .* (X * Theta' - Y);
J = (sum(errors(:) .^ 2) + lambda * sum(params .^ 2)) / 2;
grad = [reshape(errors * Theta, [], 1); reshape(errors' * X, [], 1)] + lambda * params(:);
end
