% A variable that is saved as global is loaded as one.
function print_gain()
  global gain
  disp(gain);
end

global gain
gain = 2;
offset = 1;
save globals.txt gain offset
disp(numel(strfind(fileread('globals.txt'), 'type: global scalar')));
save -v7 globals.mat gain offset
gain = 3;
load globals.txt
print_gain();
gain = 4;
load globals.mat
print_gain();
disp([isglobal('gain'), isglobal('offset')]);
