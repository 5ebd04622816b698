"""Enrolled users: their tables, enrolment, the search among them, and their erasure."""
