"""How the lights of an axes shade its surfaces and patches: Phong's model, once for each face."""

import numpy as np

from octport.runtime.figures import limits
from octport.runtime.figures.model import Node
from octport.runtime.figures.shapes import direction
from octport.runtime.values import Array


def _unit(vectors: Array) -> Array:
    return np.nan_to_num(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def shade(node: Node, part: str, corners: Array, rgba: Array) -> Array:
    """The colours of the faces or edges of `node` under the lights, if there are any."""
    axes = node.parent
    lights = [each for each in axes.children if each.kind == "light" and each["visible"] == "on"]
    if not lights or node[part + "lighting"] == "none":
        return rgba
    # Angles are those seen in the plot box, whatever the units of the data.
    spans = np.array([np.ptp(limits.limits(axes, letter)) for letter in "xyz"])
    points, eye = corners / spans, direction(*axes["view"])
    normals = _unit(np.cross(points, np.roll(points, -1, axis=1)).sum(axis=1))
    normals *= np.where(normals @ eye < 0, -1, 1)[:, None]
    own = rgba[:, :3]
    glint = own + node["specularcolorreflectance"] * (1 - own)
    total = np.zeros((len(corners), 3)) + node["ambientstrength"] * own
    for light in lights:
        if "position" not in light.props and "_angles" in light.props:
            rays = direction(*light.props["_angles"])
        elif light["style"] == "local":
            rays = _unit(light["position"] / spans - points.mean(axis=1))
        else:
            rays = _unit(np.array(light["position"]))
        facing = (normals * rays).sum(axis=1, keepdims=True).clip(0)
        mirrored = ((2 * facing * normals - rays) @ eye).clip(0)[:, None] * (facing > 0)
        total += light["color"] * (
            node["diffusestrength"] * facing * own
            + node["specularstrength"] * mirrored ** node["specularexponent"] * glint
        )
    return np.column_stack([total.clip(0, 1), np.broadcast_to(rgba[:, 3], len(total))])
