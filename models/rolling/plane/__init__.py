"""What an endless board needs: a finite window on it, and a test of what can be reached."""
