"""From a page's shapes to rules, shading, lattices and tick marks."""
