policy: org.yaml
overlays:
  - {file: finance.yaml, paths: [contracts/finance]}
paths: [contracts]
locations:
  landing-customers: s3://shop-landing/crm/customers
severity:
  # These jobs do not run under Invaract itself.
  RUNTIME_WOULD_REJECT: "off"
