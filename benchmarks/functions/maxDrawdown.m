function [loss, day] = maxDrawdown(prices)
  peak = prices(1);
  loss = 0;
  day = 1;
  for i = 2:numel(prices)
    peak = max(peak, prices(i));
    if peak - prices(i) > loss
      loss = peak - prices(i);
      day = i;
    end
  end
end
