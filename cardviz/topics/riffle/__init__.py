"""Riffle shuffles: listing them, counting them, and the fewest that reach an order."""
