"""Area definitions, GeoJSON input and spherical geometry."""
