% Exercise 8, second part: recommend movies by collaborative filtering.

%% The cost of given features, on 5 movies, 4 users and 3 features
data = load('ex8_movies.mat');
given = load('ex8_movieParams.mat');
params = [reshape(given.X(1:5, 1:3), [], 1); reshape(given.Theta(1:4, 1:3), [], 1)];
for lambda = [0, 1.5]
  J = cofiCostFunc(params, data.Y(1:5, 1:4), data.R(1:5, 1:4), 4, 5, 3, lambda);
  printf('Cost with lambda %g: %f\n', lambda, J);
end

%% Learn 10 features for every movie and user at once
[movies, users] = size(data.Y);
[Ynorm, Ymean] = normalizeRatings(data.Y, data.R);
rand('state', 1);
[params, J_history] = momentumDescent(@(p) cofiCostFunc(p, Ynorm, data.R, users, movies, 10, 5), ...
                                      rand((movies + users) * 10, 1) - 0.5, 0.003, 100);
X = reshape(params(1:movies * 10), movies, 10);
Theta = reshape(params(movies * 10 + 1:end), users, 10);
printf('Cost after training: %.2f\n', J_history(end));

%% The best movies that the first user has not seen, among those with a few ratings
predicted = X * Theta(1, :)' + Ymean;
candidates = find(~data.R(:, 1) & sum(data.R, 2) >= 5);
[~, order] = sort(predicted(candidates), 'descend');
for movie = candidates(order(1:min(5, end)))'
  printf('Movie %d: %.1f stars\n', movie, predicted(movie));
end
clear order;

figure;
imagesc(data.Y);
xlabel('User');
ylabel('Movie');
title('Ratings');
