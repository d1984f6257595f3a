% Charts, surfaces and images.
set(0, 'defaultfigurevisible', 'off');
Z = [8 1 6; 3 5 7; 4 9 2];
bar([1 2 3]); describe('bar', 'xtick');
bar([2 4], [1 2; 3 4]); describe('grouped bars');
bar([1 2; 3 4], 'stacked'); describe('stacked bars');
hist([1 2 2 3], 3); describe('hist');  % only in Octave 7
hist([1 2 2 3], [1 2 4], 'facecolor', 'g'); describe('hist at centres');  % only in Octave 7
scatter(1:3, 2:4, 15, [1 0 0], 'filled'); describe('scatter');
scatter3(1:4, 2:5, 1:4); describe('scatter3', 'xgrid');
stem([3 4]); describe('stem');
area([3 4; 1 2]); describe('area');
fill([0 1 1], [0 0 1], 'r'); describe('fill');
patch([0 1 1], [0 0 1], [0 1 0]); describe('patch');
pie([1 3], [0 1]); describe('pie');
surf(Z); describe('surf', 'zlim', 'clim', 'zgrid');
mesh(1:3, [4 5 6]', Z); describe('mesh');
surf(Z); shading interp; describe('shading');
pcolor(Z); describe('pcolor');
contour(1:3, 2:4, Z, [2 7]); describe('contour', 'clim');
imagesc(Z); describe('imagesc', 'clim', 'ydir');
imagesc([2 4], [1 7], Z, [-1 1]); axis image off; describe('placed image', 'clim', 'visible');
image(Z); describe('image');
imshow(uint8(Z)); describe('imshow', 'clim');
ezplot(@(x) x .^ 5, [0 1]); describe('ezplot');
ezplot(@(x) 1 ./ (x - 0.3), [0 1]); describe('ezplot with a pole');
ezsurf(@(s, t) s .* t, [0 1 2 3], 3); describe('ezsurf');

[c, h] = contour(Z, 3); disp(shown(c)); disp(shown(get(h, 'levellist')));
[c, h] = contourf(Z, [3 5]); disp(shown(c));
