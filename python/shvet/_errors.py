class PolicyError(ValueError):
    """A rule, option, policy file or store that no gate can be made from. The message names it."""
