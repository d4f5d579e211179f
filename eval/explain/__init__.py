"""Why an agent acts: proofs, gradients and attributions for a stretch of one game, as a page or a video."""
