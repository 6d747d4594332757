"""Tables and reports for people without the app."""
