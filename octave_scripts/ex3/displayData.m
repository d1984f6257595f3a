function displayData(X)
% Show each row of X as a grey square, side by side. X is m x side^2, unrolled by column.
side = floor(sqrt(size(X, 2)));
across = ceil(sqrt(size(X, 1)));
picture = -ones(ceil(size(X, 1) / across) * (side + 1) + 1, across * (side + 1) + 1);
for i = 1:size(X, 1)
  top = floor((i - 1) / across) * (side + 1) + 1;
  left = mod(i - 1, across) * (side + 1) + 1;
  tile = reshape(X(i, :), side, side);
  picture(top + (1:side), left + (1:side)) = tile / max(max(abs(tile(:))), realmin);
end
imagesc(picture, [-1, 1]);
colormap(gray);
axis image;
axis off;
end
