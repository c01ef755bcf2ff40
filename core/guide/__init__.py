"""The guided tasks: their words and checks, a student's answers, and handing in and marking."""
