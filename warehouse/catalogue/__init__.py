"""From every source's ledger to the catalogue's tables, under stable ids."""
