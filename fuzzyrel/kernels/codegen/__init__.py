"""From a formula of degrees to vector instructions."""
