"""What runs in the student's process. The lab's own process imports none of it."""
