"""A mutation test of the race checker. docs/hazards/README.md describes the method."""
