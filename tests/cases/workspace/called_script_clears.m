% Functions stay callable after a called script runs `clear`.
sum = 1; i = 2;
directory = tempname(); mkdir(directory); mkdir(fullfile(directory, 'support'));
f = fopen(fullfile(directory, 'wipe.m'), 'w'); fprintf(f, 'clear;\n'); fclose(f);
f = fopen(fullfile(directory, 'support', 'twice.m'), 'w'); fprintf(f, 'function y = twice(x)\ny = 2 * x;\nend\n'); fclose(f);
cd(directory);
source('wipe.m');
addpath('support');
printf('%d\n', twice(21));
disp(sum([1 2])); disp(i);
