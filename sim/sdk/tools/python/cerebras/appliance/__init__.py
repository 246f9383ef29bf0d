"""Names that a script for the appliance imports."""
