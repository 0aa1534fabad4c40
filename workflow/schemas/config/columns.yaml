columns:
  description: >-
    The columns of your own table, where their names are not the usual ones, such as
    `{authors: Written by, year: Appeared}`. The fields are `id`, `year`, `authors`, `title`,
    `abstract`, `keywords`, `text`, `file`, `doi`, `venue`, `author_ids`, `orcids` and
    `affiliations`.
  type: object
  propertyNames:
    enum: [id, year, authors, title, abstract, keywords, text, file, doi, venue, author_ids, orcids,
           affiliations]
  additionalProperties: {type: string, minLength: 1}
  default: {}
