"""The machine that ticketlab runs on: its folders, and limits on threads and memory."""
