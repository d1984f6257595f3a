% `clear` makes a global's name local, and leaves the global's value.
1;
function r = get_a(), global a; r = a; end
function r = clear_inside(), global a; clear a; r = exist('a'); a = 7; r = r + a; end
global a
a = 1;
clear a
printf('%d\n', exist('a'));
a = [5 6]; a(1) = 4;
printf('%d ', a, get_a(), isglobal('a'), clear_inside(), get_a()); printf('\n');
clear a
global a
disp(a);
clear -global a
printf('%d %d\n', exist('a'), isempty(get_a()));
global a other
a = 3; clear a*; a = 4; disp(get_a());
clear a; global a; clear -x other; a = 5; disp(get_a());
z = 1; eval('clear z'); try, w = z; disp('defined'); catch, disp('undefined'); end
