version: "1.0"
policies:
  - id: owned
    type: require_extension
    key: owner
    description: Someone answers for every contract.
  - id: snake-case
    type: field_naming_convention
    pattern: "[a-z][a-z0-9_]*"
  - id: lake-formats
    type: require_format
    formats: [delta, iceberg]
    scope: outputs
exemptions:
  - contractId: order_values
    policyIds: [lake-formats]
    reason: The pricing model still reads plain Parquet.
    reviewBy: "2027-03-31"
inject:
  rules:
    - type: forbid_unconditional_delete
