"""The types that every layer shares: grids, tables, errors and limits."""
