"""The ground floor: languages, tokens, records, the lexicon, the store, formats and workers."""
