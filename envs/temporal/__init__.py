"""Linear temporal logic on finite traces."""
