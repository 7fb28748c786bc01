"""Finding sites that publish in several of the wanted languages."""
