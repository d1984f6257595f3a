function [minutes, T] = coolingTime(T, room, target)
  minutes = 0;
  while T > target && minutes < 240
    T = T - (T - room) / 8;
    minutes = minutes + 1;
  end
end
