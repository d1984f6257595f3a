import octport as oc
from octport.course.arguments import Vector, shapes


@shapes(x="m", y="m")
def plotData(x: Vector, y: Vector) -> None:
    """Draw the examples as crosses. x and y are (m,)."""
    oc.plot(x, y, "rx")
    oc.xlabel("Feature x")
    oc.ylabel("Target y")
