version: "1.0"
policies:
  - id: described
    type: require_dataset_description
    scope: outputs
inject:
  rules:
    - {type: forbid_tag_flow, tags: [pii]}
