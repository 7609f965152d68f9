"""Child processes in which documents are parsed, under limits of time and memory."""
