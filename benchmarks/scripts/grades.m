% Letter grades and a ranking.
names = {'Ana', 'Bo', 'Cy', 'Di', 'Ed', 'Flo'};
scores = [71 90 58 80 60 97];
passed = 0;
for k = 1:numel(scores)
  if scores(k) >= 90
    label = 'excellent';
  elseif scores(k) >= 60
    label = 'fair';
  else
    label = 'poor';
  end
  passed = passed + (scores(k) >= 60);
  printf('%-4s %3d %s\n', names{k}, scores(k), label);
end
[top, best] = max(scores);
printf('Best: %s with %d\n', names{best}, top);
if mean(scores) > 75, disp('above target'), else, disp('below target'), end
spread = std(scores)
