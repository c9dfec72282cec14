"""Objects: rules about one object among others."""
