"""Names and cognates: learning how two languages spell the same sounds."""
