% Run by implicit_variables.m, and valid alone.
if exist('ans', 'var'), disp(ans); else, disp('none'); end
