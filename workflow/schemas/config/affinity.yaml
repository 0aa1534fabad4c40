affinity:
  description: Who works on the same things, and who to ask about a text.
  properties:
    profile:
      description: >-
        The text that profiles are made of: titles (`T`), with keywords (`T+K`), with abstracts too
        (`T+K+A`), or with whole texts as well (`full`). Under `T+K+A`, a text's opening stands in
        for a missing abstract.
      enum: [T, T+K, T+K+A, full]
      default: T+K+A
    neighbours:
      description: The affinity graph links each researcher to this many nearest others.
      type: integer
      minimum: 1
      maximum: 200
      default: 10
    missing:
      description: >-
        How many missing collaborations to list for each researcher: the nearest people they have
        never published with. These are links of the graph too.
      type: integer
      minimum: 0
      maximum: 200
      default: 5
    min_similarity:
      description: Links with a lower cosine are dropped.
      type: number
      minimum: 0
      maximum: 1
      default: 0.05
    search:
      description: >-
        `exact` compares every pair, in a time that grows with the square of their number. `auto`
        does so up to 5,000 researchers; beyond that it compares only the pairs that share weighty
        terms, and records how many of the true neighbours it found.
      enum: [auto, exact]
      default: auto
    grouping:
      description: >-
        How affinity groups are found. `auto` is Walktrap up to 5,000 linked researchers, and Leiden
        beyond.
      enum: [auto, walktrap, leiden]
      default: auto
    betweenness:
      description: >-
        `exact` follows the shortest paths from every researcher. `auto` does so up to about 5,000
        researchers, and from a sample beyond.
      enum: [auto, exact]
      default: auto
    units:
      description: >-
        A table with the columns `author` (a name or an author ID) and `unit`. With none, units
        come from affiliations.
      type: [string, "null"]
      format: path
      default: null
    per_period:
      description: Also build an affinity graph from each period's papers, in `periods/P/affinity/`.
      type: boolean
      default: false
    documents:
      description: Also build a graph whose nodes are the documents, in `affinity/documents/`.
      type: boolean
      default: false
    embedding_model:
      description: >-
        A sentence-transformers model to score with: its name on the Hugging Face Hub, or the full
        path of its directory. It needs the `embeddings` extra.
      type: [string, "null"]
      minLength: 1
      default: null
    embedding_share:
      description: With a model, the embeddings' share in a similarity. The rest is tf-idf's.
      type: number
      minimum: 0
      maximum: 1
      default: 0.3
