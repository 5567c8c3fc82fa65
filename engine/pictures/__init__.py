"""What pictures need computed: where branches go, and which items stay together."""
