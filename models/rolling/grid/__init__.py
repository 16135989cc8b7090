"""The tuned search for big boards."""
