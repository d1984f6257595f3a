disp('defining');
function b = selfish(a)
  b = a + 1;
end
