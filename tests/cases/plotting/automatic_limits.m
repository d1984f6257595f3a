% Values that depend on the order of plotting calls: limits, positions and legend entries.
set(0, 'defaultfigurevisible', 'off');

function print_limits()
  printf('%s %s %s\n', mat2str(xlim, 8), mat2str(ylim, 8), mat2str(zlim, 8));
end

handle = stairs(5:9, 11:15); print_limits; set(handle, "ydata", 21:25); print_limits; set(handle, "xdata", 25:29); print_limits; set(gca, "yscale", "log"); print_limits; clf;
hold on; stairs(5:9, 11:15); print_limits; clf;
hold on; area(5:9, 11:15); print_limits; clf;
hold on; rectangle('position', [5 6 2 3]); print_limits; clf;
stairs(5:9, 11:15); drawnow; print_limits; grid on; title('a'); print_limits; xlim([5 9]); print_limits; xlim('auto'); print_limits; axis auto; print_limits; clf;
stairs(5:9, [11:15; 12:16]'); print_limits; clf;
stairs(5:9, 11:15); hold on; stairs(5:9, 12:16); print_limits; clf;
stairs(5:9, 11:15); hold on; plot(6:7, 12:13); print_limits; clf;
plot(6:7, 12:13); hold on; stairs(5:9, 11:15); print_limits; clf;
plot(6:7, 12:13); hold on; area(5:9, 11:15); print_limits; clf;
plot(6:7, 12:13); hold on; scatter(5:9, 11:15); print_limits; hold on; plot(6:7, 12:13); print_limits; clf;
scatter(5:9, 11:15); hold on; scatter(6:10, 12:16); print_limits; clf;
scatter(5:9, 11:15); hold on; plot(6:7, 12:13); print_limits; clf;
hold on; scatter(5:9, 11:15); print_limits; clf;
plot(6:7, 12:13); hold on; rectangle('position', [5 6 2 3]); rectangle('position', [15 16 2 3]); print_limits; clf;
rectangle('position', [5 6 2 3]); rectangle('position', [15 16 2 3]); print_limits; clf;
stairs(5:9, 11:15); axis equal; print_limits; clf;
stem(5:9, 11:15); hold on; plot(5:20, 5:20); print_limits; clf;
bar(5:9, 11:15); hold on; plot(5:20, 5:20); print_limits; clf;
errorbar(5:9, 11:15, ones(1, 5)); hold on; plot(5:20, 5:20); print_limits; clf;
quiver(5:9, 11:15, 1:5, 1:5); hold on; plot(5:20, 5:20); print_limits; clf;
contour(5:7, 11:13, magic(3)); hold on; plot(5:20, 5:20); print_limits; clf;
barh(5:9, 11:15); print_limits; clf;
stem3(5:9, 11:15, 21:25); print_limits; clf;
fill([5 6 7], [11 15 12], 'r'); print_limits; clf;
scatter(5:9, 11:15); hold on; plot(5:20, 5:20); print_limits; clf;
scatter(105:109, 111:115); hold on; plot(105:120, 105:120); print_limits; clf;
stairs(105:109, 111:115); print_limits; clf;
area(105:109, 111:115); print_limits; clf;
handle = area(105:109, 111:115); set(handle, 'ydata', 11:15); print_limits; clf;
rectangle('position', [105 106 2 3]); print_limits; hold on; plot(106:107, 106:107); print_limits; clf;
rectangle('position', [-105 -106 2 3]); print_limits; clf;
rectangle('position', [0 0 .2 .3]); print_limits; clf;
stairs((1:5)/100, (1:5)/100); print_limits; clf;
area((1:5)/100, (1:5)/100); print_limits; clf;
plot(106:107, 106:107); hold on; area(105:109, 111:115); print_limits; clf;
plot(106:107, 106:107); hold on; stairs(105:109, 111:115); print_limits; clf;
stem(105:109, 111:115); print_limits; clf;
scatter((1:5)/100, (1:5)/100); print_limits; clf;
stairs(105:109, 111:115); text(106, 112, 'a'); print_limits; legend('a'); print_limits; clf;
subplot(2, 1, 1); stairs(105:109, 111:115); print_limits; plot(1:3); stairs(105:109, 111:115); print_limits; clf;
barh(105:109, 111:115); print_limits; clf;
barh(1:5, 111:115); print_limits; clf;
barh(3:5, [1 2; 3 4; 5 6]); print_limits; clf;
barh(-13:-11, 1:3); print_limits; clf;
plot(11:12, 11:12); hold on; barh(11:13, 1:3); print_limits; clf;
barh(11:13, 1:3); hold on; plot(1:2, 11:12); print_limits; clf;
plot(5:9, 11:15); axis equal; print_limits; clf;

for count = [1 2 100 101]
  scatter(linspace(101, 105, count), linspace(201, 205, count)); print_limits; clf;
end
plot(11:12, 11:12); hold on; handle = plot(100, 100); delete(handle); print_limits;
handle = plot(50, 50); set(handle, 'visible', 'off'); print_limits; cla; print_limits; clf;
handle = bar([1 2; 3 4], 'stacked'); delete(handle(2)); print_limits; clf;
handle = area([1 2; 3 4]); set(handle(2), 'visible', 'off'); print_limits; clf;
plot([1.3 4.7], [2.2 7.7]); axis([0 inf -inf inf]); print_limits; clf;
handle = plot([0 1], [0 1]);
for range = [0.3 0.6; -0.7 0.5; 0.01 0.13; -7e-9 0; 6e-9 2e-8; 0.001 0.007]'
  set(handle, 'ydata', range); disp(mat2str([ylim, get(gca, 'ytick')] + 0, 8));
end
clf;

for location = {'eastoutside', 'westoutside', 'northoutside', 'southoutside', 'east'}
  subplot(1, 2, 1); imagesc(magic(3)); colorbar(location{1}); disp(shown(get(gca, 'position')));
  colorbar off; disp(shown(get(gca, 'position'))); clf;
end
plot(1:3); colorbar; axis equal; print_limits;
set(gca, 'position', [0.1 0.1 0.5 0.5]); disp(shown(get(gca, 'position'))); clf;

plot(1:3); disp(numel(findall(gcf, 'type', 'text'))); clf;
plot(1:3); handle = legend('a'); hold on; plot(2:4); disp(shown(get(handle, 'string'))); clf;
printf('%.12f\n', viridis(5), sum(viridis(256)));
