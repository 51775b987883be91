policy: org.yaml
overlays:
  - {file: org.yaml, paths: [.]}
paths: [order_values.yaml]
exclude: ["legacy/**"]
base: main
locations: {landing: s3://shop-landing/orders}
options: {rejectUndeclaredInputs: true}
spark: "3.5"
additive: allow
logic: bump
severity: {RUNTIME_WOULD_REJECT: "off"}
ignore:
  - {contract: order_values, code: UNDECLARED_INPUT, reason: A sample of a waiver., until: 2127-01-01}
customTypes:
  named: {expr: "contract.id != ''", message: needs an id}
