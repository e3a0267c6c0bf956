"""How well riffles mix a deck, and what a deck or a class can show about it."""
