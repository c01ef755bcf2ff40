"""The guided tasks: their words, their checks, and a student's progress through them."""
