"""Regular languages: learning an expression from strings that it does and does not match."""
