"""Files that cannot be read or analysed. The engine reports these itself."""
