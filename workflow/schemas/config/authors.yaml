authors:
  description: Who is who.
  properties:
    resolve:
      description: >-
        Join the spellings of one person and separate namesakes. With `false`, names are taken as
        they are written.
      type: boolean
      default: true
    thesaurus:
      description: >-
        A table of corrections that overrides the automatic decisions. It has VOSviewer's columns
        `label` and `replace by`, and optionally `paper_id` to assign single papers.
      type: [string, "null"]
      format: path
      default: null
    roster:
      description: >-
        A list of people, by name or ID, to which the analysis is limited.
      type: [string, "null"]
      format: path
      default: null
