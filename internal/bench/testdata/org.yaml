version: "1.0"
policies:
  - {id: owned, type: require_extension, key: owner}
  - {id: named, type: field_naming_convention, pattern: "[a-z][a-z0-9_]*"}
  - {id: delta, type: require_format, formats: [delta], scope: outputs}
  - {id: described, type: require_dataset_description, scope: outputs}
