"""What a model is shown, within a bound."""
