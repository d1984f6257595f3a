% Exercise 7: find clusters with K-means, and use them to compress a picture.

%% One round, step by step
data = load('ex7data2.mat');
X = data.X;
start = [3, 3; 6, 2; 8, 5];
idx = findClosestCentroids(X, start);
centroids = computeCentroids(X, idx, 3);
printf('First assignments: %d, %d, %d\n', idx(1:3));
printf('First centroid after one round: %f, %f\n', centroids(1, :));

%% Ten rounds, with the path of each centroid
path_x = zeros(0, 3);
path_y = zeros(0, 3);
for rounds = 0:10
  [centroids, idx] = runkMeans(X, start, rounds);
  path_x = [path_x; centroids(:, 1)'];
  path_y = [path_y; centroids(:, 2)'];
end

figure;
hold on;
for k = 1:3
  plot(X(idx == k, 1), X(idx == k, 2), 'o');
end
plot(path_x, path_y, 'kx-');
xlabel('x_1');
ylabel('x_2');
title('Clusters, and the paths of their centroids');

%% Replace each pixel by the closest of 16 colours
picture = double(imread('bird_small.png')) / 255;
pixels = reshape(picture, [], 3);
rand('state', 1);
[palette, idx] = runkMeans(pixels, kMeansInitCentroids(pixels, 16), 10);
compressed = reshape(palette(idx, :), size(picture));
printf('Mean error with 16 colours: %.4f\n', mean(abs(compressed(:) - picture(:))));

figure;
image([picture, compressed]);
axis image;
axis off;
title('The picture, and the same in 16 colours');
