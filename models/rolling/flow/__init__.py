"""Goals at any distance on the plane or a strip."""
