"""A result as pictures, HTML, a report or a table in the terminal."""
