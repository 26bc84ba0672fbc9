"""Body-aware garment recommenders: ViBE, its baselines, and the kernel model `dressform`."""
