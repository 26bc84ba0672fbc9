"""Each source's durable record of what it has shown, and the rules for adding to it."""
