% Lines, hold, limits, labels and layout.
set(0, 'defaultfigurevisible', 'off');
plot([1 2 3], [4 5 7]'); describe('vectors', 'box', 'xtick', 'ytick', 'xticklabel');
plot(1:3, 0, '+r'); describe('vector and scalar');
plot(0, 1:2); describe('scalar and vector');
plot(1:2, [1 2; 3 4; 5 6]); describe('rows');
plot([1 2; 3 4], [5 6; 7 8], 'r', 1:2, 'o'); describe('matrices');
plot(zeros(0, 1), zeros(0, 1), 'o'); describe('nothing');
plot([1+i, 2+3i]); describe('complex');
plot(1:2, 3:4, 5:6); describe('three arrays');
plot(1:2, 3:4, 'linewidth', 8, 1:2, 5:6, 'LineWidth', 2, 'v'); describe('properties in turn');
plot(1:2, 'r--.;named;'); describe('format');
plot(5); describe('one point');
plot(1:2, 'r'); hold on; plot(1:2); plot(1:2, 'color', 'g'); plot(1:2); describe('colour order');
plot(1:2); line([1 2], [3 4]); line([1 2; 3 4], [1 2; 3 5]); describe('line');
plot(1:2); title('old'); grid on; axis([0 9 0 9]); plot(3:4);
printf('title "%s"\n', get(get(gca, 'title'), 'string')); describe('replaced', 'xgrid');
hold on; axis([0 1 0 1]); plot(1:5); describe('held limits', 'xlimmode');
plot([0.03 9.1], [-13 1e3]); describe('rounded limits', 'ytick');
plot([1.2 3.7], [1 97]); axis tight; describe('tight');
plot([0 9], [1 2]); axis equal; describe('equal', 'dataaspectratio');
plot(1:2); axis([-Inf 5 0 Inf]); describe('open limits');
plot(1:2); xlim([0 4]); ylim('manual'); xticks([1 3]); describe('xlim', 'xtick', 'ylimmode');
semilogy([1 2], [3 2000]); describe('semilogy', 'xscale', 'yscale', 'ytick');
plot3(1:2, 3:4, [5 8], 'k'); describe('plot3', 'zlim');
plot(1:2); view([1 1 1]); disp(shown(get(gca, 'view'))); clf;
text([1 2], [3 4], {'a', 'b'}); text(0, 1, 2, 'c'); describe('text');
polar([0 1], [1 2]); describe('polar');
for reach = [0.49 0.99 8], polar([0 1], [reach / 2, reach]); printf('%g ', xlim()); end
spy(eye(2)); describe('spy', 'ydir');
x = [1 2 3]; h = plot(x); x(2) = 9; set(h, 'ydata', [3 2 8]); describe('set');

h = plot([1 2; 3 4]); key = legend('a', 'b', 'Location', 'SouthWest');
disp(shown(get(key, 'string'))); disp(get(key, 'location')); disp(shown(get(h, 'displayname')));
printf('%d ', numel(findobj(gca, 'type', 'line')), ishandle(h(1)), ishold);
delete(h(1)); printf('%d\n', ishandle(h(1))); clf;

subplot(2, 2, 1); plot(1:2); subplot(2, 2, 4); subplot(221);
printf('%d %d\n', numel(get(gcf, 'children')), numel(get(gca, 'children')));
subplot(2, 1, 1);
printf('%d %d\n', numel(get(gcf, 'children')), numel(get(gca, 'children')));
close all;
a = figure; b = figure; close(a); c = figure; d = figure;
printf('%d ', a, b, c, d); close; printf('%d\n', isfigure(d));

bad = {@() plot(1:2, 1:3), @() plot(1:4, ones(3, 2)), @() plot(1:2, 'foo', 2), ...
       @() plot(1:2, 'color', 'foo'), @() plot(1:2, 'linestyle', 'x'), @() plot(1:2, 'q'), ...
       @() set(gca, 'foo', 1), @() get(gca, 'foo'), @() set(5.5, 'tag', 'a'), @() hold('foo'), ...
       @() axis([1 1 0 1]), @() subplot(2, 2, 5), @() bar(1:2, 1:3), @() scatter(1:2, 1:3), ...
       @() surf(1:2, 1:3, ones(3)), @() contour(1:2, 1:3, ones(3)), @() close(77)};
for k = 1:numel(bad)
  try
    bad{k}();
    printf('%d accepted\n', k);
  catch
    printf('%d refused\n', k);
  end
end
