% Curtains, triangles, lights, annotations, linked axes and wait bars.
set(0, 'defaultfigurevisible', 'off');
function report(h, names)
  for name = strsplit(names)
    printf('%s %s\n', name{1}, shown(get(h, name{1})));
  end
end
heights = [1 5 2; 7 3 4];
report(meshz(1:3, [4 5], heights), 'xdata ydata zdata cdata facecolor edgecolor');
[x, y] = meshgrid(1:3, [4 6]);
report(waterfall(x, y, heights, -heights), 'xdata ydata zdata cdata meshstyle');
corners = {[1 2 3; 2 3 4], [0 1 0 1], [0 0 1 1]};
report(trisurf(corners{:}, 1:4), 'type xdata zdata cdata facecolor edgecolor');
report(trimesh(corners{:}, 1:4), 'ydata facecolor edgecolor');
report(triplot(corners{:}, 'r'), 'xdata ydata color');

h = plot([1 2 5], [0 1 3]);
rotate(h, [0 0 1], 90);
report(h, 'xdata ydata zdata');
h = surf(heights);
rotate(h, [0 1 0], 30, [1 2 3]);
report(h, 'xdata ydata zdata');
h = surf(heights);
rotate(h, [1 2 3], 30);
report(h, 'xdata ydata zdata');

report(light('color', 'r'), 'type position style color');
report(lightangle(45, 30), 'position style');
report(camlight('left'), 'style');
disp(numel(get(gca, 'children')));
for kind = {'shiny', 'dull', 'metal', [0.1 0.2 0.3], 'default'}
  material(kind{1});
  report(h, 'ambientstrength diffusestrength specularstrength specularexponent');
end
lighting gouraud
report(h, 'facelighting edgelighting');
h = mesh(heights);
lighting gouraud
report(h, 'facelighting edgelighting');
disp(ancestor(h, 'figure'));

clf;
top = subplot(2, 1, 1);
plot(1:3);
bottom = subplot(2, 1, 2);
plot(1:10);
linkaxes([top bottom], 'x');
report(bottom, 'xlim ylim');
xlim(bottom, [2 3]);
report(top, 'xlim ylim');
linkaxes([top bottom], 'off');
xlim(bottom, [0 5]);
report(top, 'xlim');

note = annotation('textarrow', [0.1 0.2], [0.3 0.5], 'string', 'here');
report(note, 'type position string');
disp(gca == bottom);
clf;
disp(ishandle(note));

bar = waitbar(0, 'Working');
waitbar(0.5, bar);
printf('%d %d\n', gcf, ishandle(bar));
close(bar);
disp(ishandle(bar));

clf;
set(gcf, 'defaultlinelinewidth', 3);
report(plot(1:3), 'linewidth');
set(gca, 'defaulttextfontsize', 14);
report(text(1, 1, 'a'), 'fontsize');
figure;
report(plot(1:3), 'linewidth');
set(gca, 'titlefontsizemultiplier', 2, 'titlefontweight', 'normal');
report(title('a'), 'fontsize fontweight');
label = xlabel('b');
set(gca, 'labelfontsizemultiplier', 1.5);
report(label, 'fontsize');
disp([isprop(gca, 'XLim'), isprop(gca, 'nothing'), isprop(99, 'color')]);
comet(1:3, [2 5 1], 0);
report(gca, 'xlim ylim');
for h = get(gca, 'children')'
  report(h, 'xdata ydata color marker');
end

imwrite(uint8([0 90; 180 255]), 'grey.png');
report(imshow('grey.png'), 'cdata');
