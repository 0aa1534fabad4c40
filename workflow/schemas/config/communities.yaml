communities:
  description: Finding communities, and how far to trust them.
  properties:
    trials:
      description: Infomap keeps the best of this many attempts.
      type: integer
      minimum: 1
      maximum: 1000
      default: 5
    replicates:
      description: >-
        Detection is repeated this many times, each without a fifth of the papers, to give
        communities a stability and matches a support. 0 leaves both out.
      type: integer
      minimum: 0
      maximum: 1000
      multipleOf: 5
      default: 10
    cdlib:
      description: >-
        Further detectors from cdlib, by name: `[louvain, walktrap]`, or with their arguments,
        `{louvain: {resolution: 2}, demon: {epsilon: 0.25}}`.
      oneOf:
        - {type: array, items: {type: string, pattern: "^[A-Za-z0-9_]+$"}, uniqueItems: true}
        - type: object
          propertyNames: {pattern: "^[A-Za-z0-9_]+$"}
          additionalProperties: {type: [object, "null"]}
      default: []
cliques:
  description: Overlapping communities by k-clique percolation.
  properties:
    k:
      description: The clique sizes to percolate. Each gives a method, such as `k4`.
      type: array
      items: {type: integer, minimum: 2, maximum: 1000}
      uniqueItems: true
      default: [3, 4, 5]
    rule:
      description: >-
        `standard` is the textbook method on the whole graph. `published` uses only the largest
        component and keeps only communities of two or more maximal cliques, as the NIPS study did.
      enum: [standard, published]
      default: standard
    effort:
      description: >-
        The search for cliques gives up after this many steps per link, counting at least half a
        million links. The period then keeps its other communities.
      type: integer
      minimum: 1
      maximum: 1000000
      default: 20
