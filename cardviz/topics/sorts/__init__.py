"""Patience sort's rivals, and the race between them all."""
