"""From libcst's nodes to the tree. Importing these modules imports libcst, which is slow."""
