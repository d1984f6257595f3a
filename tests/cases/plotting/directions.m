% Arrows, and figure numbers given as words.
set(0, 'defaultfigurevisible', 'off');
figure 2
disp(gcf);
for draw = {@compass, @feather}
  h = draw{1}([1 2], [1 -3]);
  printf('%d: %s %s\n', numel(h), mat2str(get(h(2), 'xdata'), 6), mat2str(get(h(2), 'ydata'), 6));
end
