function [range, peak] = projectile(speed, angle, drag)
  position = [0 0];
  velocity = speed * [cos(angle) sin(angle)];
  peak = 0;
  for k = 1:400
    velocity = velocity - 0.02 * (drag * velocity + [0 9.81]);
    position = position + 0.02 * velocity;
    peak = max(peak, position(2));
    if position(2) < 0
      break;
    end
  end
  range = position(1);
end
