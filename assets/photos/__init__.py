"""The stages that read photos, group their copies and describe catalogue pictures."""
