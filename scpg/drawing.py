"""Trees as SVG."""

from collections.abc import Collection, Iterator
from difflib import SequenceMatcher

import svgling
from markupsafe import Markup

from syntax_trees import Tree, prune

Place = tuple[int, ...]

MARK_COLOUR = "#00794f"

_DRAWN_LEVELS = 30


def matching_places(a: Tree, b: Tree) -> Iterator[tuple[Place, Place]]:
    """The nodes that two trees share from the top down: they have equal labels, in order, under shared parents."""
    stack: list[tuple[Tree, Tree, Place, Place]] = [(a, b, (), ())] if a.label == b.label else []
    while stack:
        a, b, at_a, at_b = stack.pop()
        yield at_a, at_b
        first, second = ([node.label for node in parent.children if not node.is_word] for parent in (a, b))
        for start_a, start_b, size in SequenceMatcher(None, first, second, autojunk=False).get_matching_blocks():
            for i, j in ((start_a + step, start_b + step) for step in range(size)):
                stack.append((a.children[i], b.children[j], (*at_a, i), (*at_b, j)))


def drawing(tree: Tree, marked: Collection[Place] = ()) -> Markup:
    nested = prune(tree, _DRAWN_LEVELS).fold(lambda node, children: (node.label, *children) if children else node.label)
    layout = svgling.draw_tree(nested, font_size=13)
    for place in (place for place in marked if len(place) < _DRAWN_LEVELS):
        layout.set_node_style(place, text_color=MARK_COLOUR, font_style=svgling.core.cssfont("sans-serif", "bold"))
        if place:
            layout.set_edge_style(place, svgling.core.EdgeStyle(stroke=MARK_COLOUR, stroke_width=2.5))
    # svgling writes labels through an XML library, which escapes them.
    return Markup(layout.get_svg().tostring())
