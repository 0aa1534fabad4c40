diachronic:
  description: How communities are followed from one period to the next.
  properties:
    rule:
      description: >-
        `flow` matches communities by where their returning authors go. `published` is the CGEM
        paper's selection of salient authors and its thresholds, kept for replication: it misses
        most splits and merges, and finds nothing when most communities persist.
      enum: [flow, published]
      default: flow
    fdr:
      description: >-
        The false discovery rate at which events and topic trends are significant. A split or merge
        that does not pass is reported as `regroup`; with 1, every event passes.
      type: number
      exclusiveMinimum: 0
      maximum: 1
      default: 0.1
