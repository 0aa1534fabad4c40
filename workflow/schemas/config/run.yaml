inputs:
  description: Files, directories, globs or archives to read. With none, the demo corpus is generated.
  type: array
  items: {type: string, format: path, minLength: 1}
  default: []
exclude:
  description: IDs of papers to leave out, such as `nips12/1057`.
  type: array
  items: {type: string}
  default: []
periods:
  description: >-
    `auto` splits the years into two to five periods of equal length. Early years with few papers
    join the first, and an incomplete last year joins the last. A list such as
    `[2000-2005, 2004-2010, 2011]` names them, and they may overlap. `{window: 5}` gives five-year
    periods, and `{window: 5, step: 1}` slides them a year at a time.
  oneOf:
    - {const: auto}
    - {type: array, items: {type: string}, minItems: 1, maxItems: 200}
    - type: object
      properties:
        window: {type: integer, minimum: 1}
        step: {type: integer, minimum: 1}
      required: [window]
      additionalProperties: false
  default: auto
seed:
  description: Fixes every random choice.
  type: integer
  minimum: 0
  default: 1
schema_version:
  description: The version of the configuration's format. `collegia run` saves it for you.
  const: 1
  default: 1
