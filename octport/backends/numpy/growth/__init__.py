"""Arrays that grow. Each becomes a list, or is allocated before its loop, or grows at the store.

for k = 1:n, x(k) = f(k); end         x = np.zeros(n)
while c, x(end + 1) = f(); end        x.append(f()), and np.array(x) afterwards
"""

from octport.backends.numpy.growth.plan import (
    GrowthPlan,
    get_concatenated,
    is_past_end,
    split_offset,
)
from octport.backends.numpy.growth.planner import plan_growth

__all__ = ["GrowthPlan", "get_concatenated", "is_past_end", "plan_growth", "split_offset"]
