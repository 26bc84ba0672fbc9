"""SigLIP's image tower, as `google/siglip-base-patch16-224` computes it in transformers, but faster."""

from models.images.outfit.siglip.network import SQUARE, Siglip, load_siglip

__all__ = ["SQUARE", "Siglip", "load_siglip"]
