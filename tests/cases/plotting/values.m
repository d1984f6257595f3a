% Plotting functions that return numbers.
rand('state', 3);
samples = {[1 2 2 3 9], [1 1 1], [1; 2; NaN; Inf], [1 2; 3 4; 5 9], 0:30, floor(7 * rand(1, 99))};
for k = 1:numel(samples)
  [n, x] = hist(samples{k}); disp([shown(n) shown(x)]);
  [n, x] = hist(samples{k}, 6); disp([shown(n) shown(x)]);
  [n, x] = hist(samples{k}, [1 3 4], 2); disp([shown(n) shown(x)]);
end
for k = 1:12
  disp(shown(contourc(round(4 * rand(3 + mod(k, 3), 4 + mod(k, 4))), [1 2.5])));
end
[c, levels] = contourc(1:3, [2 4 8], [8 1 6; 3 5 7; 4 9 2], 3); disp([shown(c) shown(levels)]);
maps = {@gray, @turbo, @hsv, @jet, @hot, @bone, @pink, @copper, @cool, @spring, ...
        @summer, @autumn, @winter, @ocean, @rainbow, @cubehelix, @flag, @prism, @white};
for k = 1:numel(maps)
  printf('%d', k);
  for n = [0 1 3 5 10 64]
    map = maps{k}(n);
    printf(' %dx%d %.4f', size(map), (1:numel(map)) * map(:));
  end
  printf('\n');
end
printf('%.4f ', viridis(1), viridis(7)); printf('\n');
[x, y] = stairs([3 4 5]); disp([shown(x) shown(y)]);
[x, y] = bar([1 2 4], [1 2 3]); disp([shown(x) shown(y)]);
curves = {@(x) x, @(x) x .^ 2, @sin, @(x) cos(x) / sqrt(x ^ 2 + 1), @(x) [x, 7 * x .^ 2 - 5]};
for k = 1:numel(curves)
  [x, y] = fplot(curves{k}, [0 2]); disp([shown(x) shown(y)]);
end
disp(shown(peaks(4)));
[x, y, z] = sphere(3); disp([shown(x) shown(y) shown(z)]);
[x, y, z] = cylinder([1 2], 3); disp([shown(x) shown(y) shown(z)]);
picture = uint8(255 * rand(2, 3, 3));
disp([class(rgb2gray(picture)) shown(rgb2gray(picture)) shown(im2double(picture))]);
disp([shown(rgb2hsv(picture)) shown(hsv2rgb(rand(4, 3))) shown(ind2rgb([1 3; 2 2], jet(3)))]);
