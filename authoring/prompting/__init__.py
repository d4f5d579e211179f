"""From a game to prompts, and from replies to drafts."""
