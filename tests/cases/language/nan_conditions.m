% NaN has no truth value, even where it comes from a rounding function.
x = 0/0;
try, if round(x), disp('taken'); end, catch, disp('if'); end
try, while floor(x), disp('taken'); break; end, catch, disp('while'); end
try, do, until mod(fix(x), 2), catch, disp('until'); end
try, disp(!sign(x)); catch, disp('not'); end
try, disp(true && ceil(x)); catch, disp('and'); end
try, if false | round(x), disp('taken'); end, catch, disp('or'); end
