% Exercise 7, second part: fewer dimensions by principal component analysis.

%% From two dimensions to one, and back
data = load('ex7data1.mat');
X = featureNormalize(data.X);
[U, S] = pca(X);
Z = projectData(X, U, 1);
X_rec = recoverData(Z, U, 1);
printf('First component: %f, %f\n', U(:, 1));
printf('Its share of the variance: %.1f%%\n', 100 * S(1, 1) / trace(S));
printf('Projection of the first example: %f\n', Z(1));

figure;
plot(X(:, 1), X(:, 2), 'bo', X_rec(:, 1), X_rec(:, 2), 'ro');
hold on;
plot([X(:, 1), X_rec(:, 1)]', [X(:, 2), X_rec(:, 2)]', 'k:');
axis equal;
xlabel('x_1');
ylabel('x_2');
title('Examples and their projections on the first component');

%% Faces, if the folder has them
if exist('ex7faces.mat', 'file')
  data = load('ex7faces.mat');
  X = featureNormalize(data.X);
  K = ceil(size(X, 2) / 10);
  [U, S] = pca(X);
  U = U(:, 1:K);
  X_rec = recoverData(projectData(X, U, K), U, K);
  printf('%d of %d components keep %.1f%% of the variance of the faces\n', ...
         K, size(X, 2), 100 * trace(S(1:K, 1:K)) / trace(S));

  figure;
  displayData([X(1:6, :); X_rec(1:6, :); X(7:12, :); X_rec(7:12, :); U(:, 1:6)']);
  title('Faces above their recovered forms, and the first components');
end
