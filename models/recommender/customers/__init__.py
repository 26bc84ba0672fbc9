"""Learning from a shop's customers: which garments they buy and like, and what they say of the fit."""
