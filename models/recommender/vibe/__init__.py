"""ViBE (Hsiao and Grauman, 2020): a joint embedding of bodies and garments."""
