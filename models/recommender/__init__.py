"""Body-aware garment recommenders: ViBE, its baselines, and the kernel model that beats them."""
